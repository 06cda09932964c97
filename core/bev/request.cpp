#include "core/bev/request.hpp"

#include "core/base/text.hpp"
#include "core/cloud/survey.hpp"
#include "core/run/sides.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

/// The least of 1, 2 and 5 times a power of ten that is at least `length`.
double roundLengthAbove(double length) {
  length = std::clamp(length, 0.01, 1e6);
  const double decade = std::pow(10, std::floor(std::log10(length)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= length) return factor * decade;
  }
  return 10 * decade;
}

void fitToCloud(BevSettings& settings, const Cloud& cloud) {
  // A sweep's few farthest returns would leave the rest a speck.
  constexpr double kShareInRange = 0.9;
  const CloudSurvey survey = surveyCloud(cloud);
  if (survey.landmarks.empty()) return;
  std::vector<double> reaches;
  for (const Vec3f& point : survey.landmarks)
    reaches.push_back(std::max(std::abs(point.x), std::abs(point.y)));
  std::ranges::sort(reaches);
  settings.range = roundLengthAbove(
      reaches[static_cast<std::size_t>(kShareInRange * static_cast<double>(reaches.size()))]);
  settings.cell = settings.range / 100;
  settings.zMin = -roundLengthAbove(std::max(-settings.zMin, -survey.bulk.min.z));
  settings.zMax = roundLengthAbove(std::max(settings.zMax, survey.bulk.max.z));
}

}  // namespace

BevInput openBevInput(const std::string& name, const RigOverrides& overrides, const Task& task) {
  const Stopwatch loading;
  return {std::make_shared<const Rig>(openRig(name, overrides, task)), overrides, loading.ms()};
}

BevInput openBevFrame(const Drive& drive, std::size_t frame, const std::string& name, RigOverrides overrides,
                      const Task& task) {
  const Stopwatch loading;
  overrides.import.frame = frame;
  return {std::make_shared<const Rig>(openRigAt(drive, frame, name, overrides, task)), overrides,
          loading.ms()};
}

bool BevInput::lacksFiles() const {
  const auto lacksImage = [](const Camera& camera) { return !camera.image && !camera.imagePath.empty(); };
  return std::ranges::any_of(rig->cameras, lacksImage) || (!rig->sweep && !rig->sweepPath.empty());
}

BevInput inputForMapAlone(const std::string& path) {
  return {std::make_shared<const Rig>(
      Rig{.name = path, .sweepFailure = path + ": it is a finished map, with no sweep"})};
}

bool BevRequest::anyNudge() const {
  return std::ranges::any_of(nudges, [](const Nudge& nudge) { return nudge != Nudge(); });
}

bool isMapFile(std::string_view side) {
  return Side::named(std::string(side)).isFile();
}

std::array<double*, kNudgeParameters.size()> partsOf(Nudge& nudge) {
  return {&nudge.yawDegrees, &nudge.pitchDegrees, &nudge.rollDegrees,
          &nudge.shift.x,    &nudge.shift.y,      &nudge.shift.z};
}

RigPtr nudgedRig(const RigPtr& rig, const std::vector<Nudge>& nudges) {
  std::shared_ptr<Rig> edited;
  for (std::size_t i = 0; i < nudges.size(); ++i) {
    if (nudges[i] == Nudge()) continue;
    if (!edited) edited = std::make_shared<Rig>(*rig);
    Pose& pose = edited->cameras.at(i).optics.toLidar;
    pose = nudged(pose, nudges[i]);
  }
  return edited ? edited : rig;
}

void parseNudge(std::string_view text, const Rig& rig, std::vector<Nudge>& nudges) {
  const std::size_t colon = text.rfind(':');
  const auto camera = std::ranges::find(rig.cameras, text.substr(0, colon), &Camera::name);
  if (colon == std::string_view::npos || camera == rig.cameras.end()) {
    std::vector<std::string> names;
    std::ranges::transform(rig.cameras, std::back_inserter(names), &Camera::name);
    throw UsageError("--nudge takes a camera of this rig (" + joined(names, ", ") +
                     "), as in NAME:yaw=1,z=-0.1, and not " + inQuotes(text));
  }
  const auto targets = partsOf(nudges.at(camera - rig.cameras.begin()));
  for (const std::string_view part : split(text.substr(colon + 1), ',')) {
    const std::vector<std::string_view> words = split(part, '=');
    const double value = parseNumber(words.back()).value_or(NAN);
    const auto* target = std::ranges::find(kNudgeParameters, words[0], &Parameter::key);
    if (words.size() != 2 || target == kNudgeParameters.end() || !std::isfinite(value))
      throw UsageError("--nudge takes yaw, pitch and roll in degrees and x, y and z in metres, and not " +
                       inQuotes(part));
    *targets.at(target - kNudgeParameters.begin()) += value;
  }
}

std::vector<std::string> nudgeTexts(const Rig& rig, std::vector<Nudge> nudges) {
  std::vector<std::string> texts;
  for (std::size_t camera = 0; camera < nudges.size(); ++camera) {
    std::vector<std::string> parts;
    for (std::size_t i = 0; i < kNudgeParameters.size(); ++i) {
      if (const double value = *partsOf(nudges[camera])[i]; value != 0)
        parts.push_back(fmt::format("{}={}", kNudgeParameters[i].key, value));
    }
    if (!parts.empty()) texts.push_back(rig.cameras.at(camera).name + ":" + joined(parts, ","));
  }
  return texts;
}

BevRequest suggestRequest(const Rig& rig, BevMethod method) {
  BevRequest request{.settings = {.method = method, .centred = true},
                     .nudges = std::vector<Nudge>(rig.cameras.size())};
  if (rig.cameras.empty() && rig.sweep) {
    fitToCloud(request.settings, *rig.sweep);
  } else if (method == BevMethod::FastBev) {
    request.settings.range = 20;
    request.settings.cell = 0.08;
    request.sources.colourAlone = true;
  }
  return request;
}

BevRequest withConvention(BevRequest request, const Rig& rig, Convention convention) {
  const BevSettings before = request.settings;
  const BevMethod method = convention == Convention::Own ? before.method : settingsOf(convention).method;
  request = withMethod(std::move(request), rig, method);
  request.settings =
      convention == Convention::Own ? suggestRequest(rig, method).settings : settingsOf(convention);
  std::tie(request.settings.resize, request.settings.crop) = std::pair(before.resize, before.crop);
  return request;
}

BevRequest withMethod(BevRequest request, const Rig& rig, BevMethod method) {
  BevSettings& settings = request.settings;
  const BevRequest before = suggestRequest(rig, settings.method);
  const BevRequest after = suggestRequest(rig, method);
  settings.method = method;
  // A file's map has its grid, which a change of method must not move away from.
  const bool pinned = settings.convention != Convention::Own ||
                      std::ranges::any_of(request.sides, isMapFile) || isMapFile(request.fuseWith);
  if (!pinned && settings.range == before.settings.range && settings.cell == before.settings.cell)
    std::tie(settings.range, settings.cell) = std::pair(after.settings.range, after.settings.cell);
  if (request.sources == before.sources) request.sources = after.sources;
  return request;
}

}  // namespace voxelscope
