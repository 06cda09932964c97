#include "core/samples/samples.hpp"

#include "core/base/text.hpp"
#include "core/samples/places.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

struct Place {
  SampleInfo info;
  Sensor (*build)(const Workbench&, Random&);
};

const std::vector<Place>& places() {
  const auto place = [](const char* name, std::size_t points, double noise, const char* description,
                        decltype(Place::build) build) {
    Place entry{{}, build};
    entry.info.defaults = {name, points, noise};
    entry.info.description = description;
    return entry;
  };
  static const std::vector<Place> kPlaces{
      place("room", 200'000, 0.002, "a furnished room seen by a depth camera", buildRoom),
      place("street", 130'000, 0.01, "a street seen by a spinning LiDAR", buildStreet),
      place("city", 2'000'000, 0.01, "a town mapped from the air", buildCity),
      place("shapes", 150'000, 0, "six exact solids on a table", buildShapes),
  };
  return kPlaces;
}

const Place& placeNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Place& place : places()) {
    if (place.info.defaults.name == name) return place;
    names.push_back(place.info.defaults.name);
  }
  throw Error("there is no sample " + inQuotes(name) + "; choose from " + joined(names, ", "));
}

void applyOption(SampleSpec& spec, std::string_view option) {
  const std::string_view key = option.substr(0, option.find('='));
  const std::string_view text = option.substr(std::min(option.size(), key.size() + 1));
  const double value = parseNumber(text).value_or(-1);
  const auto require = [&](bool valid, const std::string& expected) {
    if (!valid) throw Error(fmt::format("{} must be {}, not {}", key, expected, inQuotes(text)));
  };
  if (key == "points") {
    require(value >= 1 && value <= kMostPoints && value == std::floor(value),
            "a whole number from 1 to " + formatCount(kMostPoints));
    spec.points = static_cast<std::size_t>(value);
  } else if (key == "noise") {
    require(value >= 0 && value <= kMostSampleNoise, fmt::format("from 0 to {} metres", kMostSampleNoise));
    spec.noise = value;
  } else if (key == "seed") {
    const auto seed = parseCount(text);
    require(seed.has_value(), "a whole number");
    spec.seed = seed.value_or(0);
  } else {
    throw Error("a sample has no option " + inQuotes(key) + "; its options are points, noise and seed");
  }
}

}  // namespace

std::vector<SampleInfo> builtInSamples() {
  std::vector<SampleInfo> samples;
  for (const Place& place : places()) samples.push_back(place.info);
  return samples;
}

SampleSpec parseSampleName(std::string_view input) {
  if (isSampleName(input)) input.remove_prefix(kSamplePrefix.size());
  const auto takeUntil = [&input](std::string_view separators) {
    const std::string_view taken = input.substr(0, input.find_first_of(separators));
    input.remove_prefix(std::min(input.size(), taken.size() + 1));
    return taken;
  };
  SampleSpec spec = placeNamed(takeUntil("?")).info.defaults;
  while (!input.empty()) applyOption(spec, takeUntil("&,"));
  return spec;
}

std::string sampleName(const SampleSpec& spec) {
  const SampleSpec& defaults = placeNamed(spec.name).info.defaults;
  std::vector<std::string> options;
  if (spec.points != defaults.points) options.push_back(fmt::format("points={}", spec.points));
  if (spec.noise != defaults.noise) options.push_back(fmt::format("noise={}", spec.noise));
  if (spec.seed != defaults.seed) options.push_back(fmt::format("seed={}", spec.seed));
  return fmt::format("{}{}{}{}", kSamplePrefix, spec.name, options.empty() ? "" : "?", joined(options, "&"));
}

RawCloud makeSample(const SampleSpec& spec, const Task& task) {
  const Place& place = placeNamed(spec.name);
  std::vector<Part> parts;
  Random random(spec.seed);
  const Sensor sensor = place.build(Workbench(parts), random);
  RawCloud cloud = scan(Scene(std::move(parts)), sensor, {spec.points, spec.noise, spec.seed}, task);
  cloud.sources = {{sampleName(spec), "simulated, " + place.info.description, spec.points}};
  cloud.stated = StatedCoordinates::in(LengthUnit::Metre);
  return cloud;
}

}  // namespace voxelscope
