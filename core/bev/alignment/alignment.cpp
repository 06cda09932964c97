#include "core/bev/alignment/alignment.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/bev/alignment/peak_search.hpp"
#include "core/io/drive/drive.hpp"
#include "core/report/sequence.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

/// For turns in degrees, and then for shifts in metres.
constexpr std::array kReach{3.0, 0.4};
constexpr std::array kStep{0.1, 0.04};
constexpr std::array kMostUncertainty{0.3, 0.06};
/// Images of other scenes seldom reach it.
constexpr double kLeastProminence = 4.8;

std::size_t kindOf(std::size_t axis) {
  return axis < kTurnAxes ? 0 : 1;
}

constexpr std::size_t kDraws = 120;

/// The score of as many patches, drawn at random with repeats.
double resampled(const Sightings::ByPatch& patches, std::size_t draw) {
  Random random(draw);
  StepSums drawn;
  for (std::size_t i = 0; i < patches.size(); ++i) drawn.add(patches.at(random.below(patches.size())));
  return drawn.score();
}

/// A peak that comes by chance rests on a few patches, and a true one on many.
double prominenceAt(const Sightings& sightings, const Nudge& nudge) {
  double sum = 0;
  double squares = 0;
  for (const StepSums& patch : sightings.sumsAt(nudge)) {
    sum += patch.score();
    squares += patch.score() * patch.score();
  }
  return squares > 0 ? sum / std::sqrt(squares) : 0;
}

/// Half the range of the middle four fifths of the peaks' places, as the patches are drawn again and again.
double uncertaintyOf(const std::vector<Sightings::ByPatch>& sums, const std::vector<double>& offsets) {
  std::vector<double> peaks(kDraws);
  parallelFor(kDraws, [&](std::size_t draw) {
    double best = -1;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      if (const double score = resampled(sums[i], draw); score > best)
        std::tie(best, peaks[draw]) = std::pair(score, offsets[i]);
    }
  });
  std::ranges::sort(peaks);
  return (peaks[kDraws * 9 / 10] - peaks[kDraws / 10]) / 2;
}

/// Along one axis through `best`. A turn can make up for a shift, so at each shift the turns are climbed
/// again.
Alignment::Axis chartOf(const Sightings& sightings, const Nudge& now, const Nudge& best, std::size_t axis,
                        const Task& task) {
  const std::size_t kind = kindOf(axis);
  const auto half = static_cast<std::size_t>(std::lround(kReach.at(kind) / kStep.at(kind)));
  Alignment::Axis chart{std::vector<double>(2 * half + 1), std::vector<double>(2 * half + 1)};
  std::vector<Sightings::ByPatch> sums(chart.offsets.size());
  parallelFor(2, [&](std::size_t side) {
    Nudge at = best;
    for (std::size_t step = side; step <= half; ++step) {
      task.throwIfCancelled();
      if (step > 0) at = movedAlong(at, axis, side == 0 ? kStep.at(kind) : -kStep.at(kind));
      if (kind == 1) at = climbTurns(sightings, at);
      const std::size_t i = side == 0 ? half + step : half - step;
      sums[i] = sightings.sumsAt(at);
      chart.offsets[i] = partOf(at, axis) - partOf(now, axis);
      chart.scores[i] = sightings.scoreAt(at);
    }
  });

  chart.uncertainty = uncertaintyOf(sums, chart.offsets);
  // A low, broad peak may be steady and still be the work of the vehicle's motion during the sweep.
  const bool falls = std::max(chart.scores.front(), chart.scores.back()) < 0.8 * sightings.scoreAt(best);
  if (falls && chart.uncertainty <= kMostUncertainty.at(kind) + 1e-9)
    chart.suggested = partOf(best, axis) - partOf(now, axis);
  return chart;
}

void align(Alignment& found, const Sightings& sightings, const Nudge& now, const Task& task) {
  found.score = sightings.scoreAt(now);
  const Nudge peak = findPeak(sightings, now, task);
  Nudge best = peak;
  for (std::size_t axis = kTurnAxes; axis < found.axes.size(); ++axis) {
    Alignment::Axis& chart = found.axes.at(axis) = chartOf(sightings, now, peak, axis, task);
    // One frame cannot show so small a shift.
    if (chart.suggested && std::abs(*chart.suggested) <= kMostUncertainty[1]) chart.suggested = 0;
    *partsOf(best).at(axis) = partOf(now, axis) + chart.suggested.value_or(0);
  }
  best = climbTurns(sightings, best);
  for (std::size_t axis = 0; axis < kTurnAxes; ++axis) {
    Alignment::Axis& chart = found.axes.at(axis) = chartOf(sightings, now, best, axis, task);
    // It would only make up for a shift that is left as it is.
    if (std::abs(partOf(best, axis) - partOf(peak, axis)) > kMostUncertainty[0]) chart.suggested.reset();
  }
  found.prominence = prominenceAt(sightings, best);
  const bool anchored = found.prominence >= kLeastProminence;
  Nudge mended = now;
  for (std::size_t axis = 0; axis < found.axes.size(); ++axis) {
    std::optional<double>& suggested = found.axes.at(axis).suggested;
    suggested =
        anchored && suggested ? std::optional(std::round(*suggested * 100) / 100 + 0.0) : std::nullopt;
    mended = movedAlong(mended, axis, suggested.value_or(0));
  }
  found.bestScore = sightings.scoreAt(mended);
}

std::string whyUnscored(const Rig& rig, const Camera& camera) {
  if (!rig.sweep) return rig.sweepFailure.empty() ? "there is no sweep" : rig.sweepFailure;
  if (rig.sweep->intensity() == nullptr) return "the sweep has no intensity";
  if (!camera.image) return camera.imageFailure.empty() ? "it has no image" : camera.imageFailure;
  return std::min(camera.optics.width, camera.optics.height) < 16 ? "its image is too small" : "";
}

}  // namespace

Nudge Alignment::correction() const {
  Nudge nudge;
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    nudge = movedAlong(nudge, axis, axes.at(axis).suggested.value_or(0));
  return nudge;
}

std::string Alignment::sentence() const {
  if (!refusal.empty()) return camera + " was not scored: " + refusal + ".";
  std::vector<std::string> decided;
  std::vector<std::string> open;
  std::vector<std::string> right;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const Parameter& axis = kNudgeParameters.at(i);
    const std::optional<double> suggested = axes.at(i).suggested;
    if (suggested == 0) {
      right.emplace_back(axis.key);
    } else if (suggested) {
      decided.push_back(fmt::format("{} {:+g}{}", axis.key, *suggested, kindOf(i) == 0 ? "°" : " m"));
    } else {
      open.emplace_back(axis.key);
    }
  }
  return fmt::format("{} scores {:.4f} on {} of {}.", camera, score, formatCount(points, "return"),
                     formatCount(frames, "frame")) +
         (decided.empty() ? ""
                          : fmt::format(" With {} it scores {:.4f}.", listed(decided, "and"), bestScore)) +
         (right.empty() ? "" : " No change is needed in " + listed(right, "or") + ".") +
         (open.empty()
              ? ""
              : " The scene cannot decide " + (decided.empty() ? "any axis" : listed(open, "or")) + ".");
}

std::vector<Alignment> checkAlignment(const BevInput& input, const std::vector<Nudge>& nudges,
                                      const Drive* drive, const Task& task) {
  constexpr std::size_t kMostReturns = 36'000;
  constexpr std::size_t kFewestReturns = 500;
  const std::vector<Camera>& cameras = input.rig->cameras;
  if (cameras.empty()) throw Error(input.rig->name + ": it has no cameras to check");
  const Sequence sequence = drive != nullptr ? Sequence::of(*drive) : Sequence();
  const std::size_t frames = std::clamp<std::size_t>(sequence.frames.size(), 1, kMostPooledFrames);
  std::vector<Alignment> all(cameras.size());
  std::vector<Sightings> sightings(cameras.size());
  for (std::size_t frame = 0; frame < frames; ++frame) {
    task.report("Reading frames", static_cast<double>(frame) / static_cast<double>(frames));
    const RigPtr rig = drive != nullptr
                           ? openBevFrame(*drive, sequence.numberOf(frame * sequence.frames.size() / frames),
                                          input.rig->name, input.overrides, task)
                                 .rig
                           : input.rig;
    parallelFor(cameras.size(), [&](std::size_t i) {
      const auto same = std::ranges::find(rig->cameras, cameras[i].name, &Camera::name);
      const std::size_t own = drive != nullptr ? same - rig->cameras.begin() : i;
      all[i].refusal = own < rig->cameras.size() ? whyUnscored(*rig, rig->cameras[own]) : "a frame lacks it";
      if (all[i].refusal.empty())
        sightings[i].add(*rig, own, nudges.at(i), kMostReturns / std::max<std::size_t>(frames, 2));
    });
  }
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    task.report("Checking " + cameras[i].name, static_cast<double>(i) / static_cast<double>(cameras.size()));
    Alignment& found = all[i];
    std::tie(found.camera, found.frames, found.points) =
        std::tuple(cameras[i].name, sightings[i].frames(), sightings[i].points());
    if (found.points >= kFewestReturns) found.refusal.clear();
    if (found.points >= kFewestReturns) align(found, sightings[i], nudges.at(i), {task.stop, {}});
    if (found.points < kFewestReturns && found.refusal.empty())
      found.refusal = "it sees only " + formatCount(found.points, "return");
  }
  return all;
}

}  // namespace voxelscope
