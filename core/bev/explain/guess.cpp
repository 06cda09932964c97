#include "core/bev/explain/guess.hpp"

#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

template <class Rule>
void addOther(std::vector<Guess>& guesses, Guess guess, Rule BevSettings::*rule) {
  guess.settings.*rule = static_cast<Rule>(static_cast<int>(guess.settings.*rule) == 0);
  guesses.push_back(std::move(guess));
}

std::string viewText(const BevSettings& settings) {
  std::string flags = settings.resize.empty() ? "" : "--resize " + numbersText(settings.resize);
  if (!settings.crop.empty()) flags += (flags.empty() ? "--crop " : " --crop ") + numbersText(settings.crop);
  return flags;
}

void addRules(MismatchCauses& changes, const BevSettings& theirs, const BevSettings& ours) {
  const auto add = [&](const char* key, const auto& parameter, const char* first, const char* second) {
    if (theirs.*parameter.member != ours.*parameter.member)
      changes.push_back(
          {key, fmt::format("{} ({} {})", static_cast<int>(theirs.*parameter.member) == 0 ? first : second,
                            parameter.flag, parameter.textIn(theirs))});
  };
  add("frame", std::get<0>(kBevRuleParameters), "the LiDAR's frame in place of the ego frame",
      "the ego frame in place of the LiDAR's");
  add("depth-rule", std::get<1>(kBevRuleParameters), "depth samples amid their steps",
      "depth samples at the starts of their steps");
  add("pixel-rule", std::get<2>(kBevRuleParameters), "each feature amid its pixels",
      "features from the first pixel to the last");
  add("rounding", std::get<3>(kBevRuleParameters), "cells rounded down", "cells truncated towards zero");
  if (theirs.centred != ours.centred)
    changes.push_back({"shift", theirs.centred
                                    ? "each cell's centre projected, and not its corner (--centred)"
                                    : "each cell's corner projected, and not its centre (no --centred)"});
  if (viewText(theirs) != viewText(ours))
    changes.push_back({"crop", viewText(theirs).empty()
                                   ? "the crop ignored, so that the features span the whole images"
                                   : "features of a crop (" + viewText(theirs) + ")"});
}

}  // namespace

std::vector<Guess> withOtherRule(const Guess& guess, const Rig& opened) {
  std::vector<Guess> guesses;
  if (opened.lidarToEgo) addOther(guesses, guess, &BevSettings::frame);
  if (guess.settings.method == BevMethod::FastBev) addOther(guesses, guess, &BevSettings::centred);
  if (!guess.settings.lifts()) return guesses;
  addOther(guesses, guess, &BevSettings::depthRule);
  addOther(guesses, guess, &BevSettings::pixelRule);
  addOther(guesses, guess, &BevSettings::rounding);
  return guesses;
}

std::vector<Guess> withOtherView(const Guess& guess, const BevJob& job) {
  std::vector<Guess> guesses;
  if (!job.features) return guesses;
  const auto add = [&](std::vector<double> resize, std::vector<double> crop) {
    if (resize == guess.settings.resize && crop == guess.settings.crop) return;
    BevSettings& settings = guesses.emplace_back(guess).settings;
    std::tie(settings.resize, settings.crop) = std::pair(std::move(resize), std::move(crop));
  };
  add({}, {});
  if (const std::vector<double>& crop = guess.settings.crop; crop.size() == 4)
    add(guess.settings.resize, {0, 0, crop[2], crop[3]});
  const Optics& optics = job.rig->cameras.at(0).optics;
  const FeatureShape shape = job.shape();
  // The test-time rules of LSS, BEVDet, BEVFusion and Fast-BEV: the input's width, how much larger the
  // resized image is, and the share of it that ends below the crop, or nothing for a crop in the middle.
  for (const auto& [width, more, below] :
       {std::tuple(352.0, 0.0, std::optional(0.11)), {704, 0, 0}, {704, 0.04, 0}, {704, 0, std::nullopt}}) {
    const double height = std::round(width * shape.rows / shape.columns);
    const double factor = std::round(1e6 * (width / optics.width + more)) / 1e6;
    const double rows = std::floor(optics.height * factor);
    if (height >= rows - 1) continue;
    const double top = below ? std::floor((1 - *below) * rows) - height : std::floor((rows - height) / 2);
    add({factor},
        {std::max(0.0, std::floor((std::floor(optics.width * factor) - width) / 2)), top, width, height});
  }
  return guesses;
}

MismatchCauses changesOf(const Guess& guess, const BevSettings& ours, const Rig& rig) {
  MismatchCauses changes;
  const Turn& turn = guess.turn;
  if (turn.transposed)
    changes.push_back(
        {"transposed", std::string("x and y swapped (--axes ") + (ours.axes == MapAxes::YX ? "xy)" : "yx)")});
  if (turn.mirroredX || turn.mirroredY)
    changes.push_back(
        {"mirrored", std::string("the map mirrored along ") +
                         (turn.mirroredX != turn.mirroredY ? (turn.mirroredX != turn.transposed ? "x" : "y")
                                                           : "x and y")});
  if (const Vec3d shift = guess.shift + Vec3d{1.0 * turn.shiftX, 1.0 * turn.shiftY, 0}; !(shift == Vec3d{}))
    changes.push_back({"shift", fmt::format("everything shifted by {} along x and {} along y, in cells",
                                            shift.x, shift.y)});
  addRules(changes, guess.settings, ours);
  std::vector<std::string> swaps;
  for (std::size_t i = 0; i < guess.order.size(); ++i) {
    if (guess.order[i] != i)
      swaps.push_back(rig.cameras[guess.order[i]].name + "'s features for " + rig.cameras[i].name);
  }
  if (!swaps.empty())
    changes.push_back({"camera-order", "the cameras in another order (" + joined(swaps, ", ") + ")"});
  return changes;
}

}  // namespace voxelscope
