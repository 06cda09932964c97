#include "core/bev/alignment/peak_search.hpp"

#include "core/base/parallel.hpp"
#include "core/bev/request.hpp"

#include <opencv2/core/optim.hpp>

namespace voxelscope {
namespace {

struct Scored {
  Nudge nudge;
  double score = 0;
};

/// The best `count` turns on a coarse grid. The score's peak is broadest along the roll.
std::vector<Scored> bestCoarseTurns(const Sightings& sightings, const Nudge& middle, int rollSteps,
                                    std::size_t count, const Task& task) {
  constexpr double kReach = 3;
  std::vector<Scored> grid{{middle}};
  for (const auto& [axis, half] : {std::pair(0, 7), {1, 7}, {2, rollSteps}}) {
    for (const Scored& each : std::exchange(grid, {})) {
      for (int step = -half; step <= half; ++step)
        grid.push_back({movedAlong(each.nudge, axis, kReach * step / (half + 0.5))});
    }
  }
  parallelFor(grid.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    grid[i].score = sightings.scoreAt(grid[i].nudge);
  });
  std::ranges::sort(grid, std::greater(), &Scored::score);
  grid.resize(count);
  return grid;
}

/// For Nelder and Mead's method, which follows the ridges where a turn makes up for a shift.
class Descent final : public cv::MinProblemSolver::Function {
public:
  Descent(const Sightings& sightings, const Nudge& now) : m_sightings(sightings), m_now(now) {}

  int getDims() const override { return kNudgeParameters.size(); }

  double calc(const double* parts) const override {
    constexpr double kFarthestShift = 0.45;
    const Nudge nudge = nudgeOf(parts);
    for (std::size_t axis = kTurnAxes; axis < kNudgeParameters.size(); ++axis) {
      if (std::abs(partOf(nudge, axis) - partOf(m_now, axis)) > kFarthestShift) return 1;
    }
    return -m_sightings.scoreAt(nudge);
  }

  static Nudge nudgeOf(const double* parts) {
    Nudge nudge;
    for (double* part : partsOf(nudge)) *part = *parts++;
    return nudge;
  }

private:
  const Sightings& m_sightings;
  Nudge m_now;
};

Scored climbAllAxes(const Sightings& sightings, const Nudge& now, Nudge start, int mostScores) {
  cv::Mat_<double> parts;
  for (const double* part : partsOf(start)) parts.push_back(*part);
  const double least = cv::DownhillSolver::create(
                           cv::makePtr<Descent>(sightings, now), cv::Matx16d(0.5, 0.5, 0.8, 0.15, 0.15, 0.15),
                           {cv::TermCriteria::MAX_ITER | cv::TermCriteria::EPS, mostScores, 1e-4})
                           ->minimize(parts);
  return {Descent::nudgeOf(parts[0]), -least};
}

}  // namespace

Nudge movedAlong(Nudge nudge, std::size_t axis, double by) {
  *partsOf(nudge).at(axis) += by;
  return nudge;
}

double partOf(Nudge nudge, std::size_t axis) {
  return *partsOf(nudge).at(axis);
}

Nudge climbTurns(const Sightings& sightings, const Nudge& start) {
  constexpr int kMostMoves = 30;
  Scored best{start, sightings.scoreAt(start)};
  int moves = 0;
  for (double step = 0.1; step > 0.03;) {
    const double before = best.score;
    for (std::size_t i = 0; i < 2 * kTurnAxes; ++i) {
      const Nudge next = movedAlong(best.nudge, i / 2, i % 2 == 0 ? step : -step);
      if (const double score = sightings.scoreAt(next); score > best.score) best = {next, score};
    }
    if (best.score == before || ++moves > kMostMoves) step /= 2;
  }
  return best.nudge;
}

Nudge findPeak(const Sightings& sightings, const Nudge& now, const Task& task) {
  std::vector<Scored> starts = bestCoarseTurns(sightings, now, 3, 6, task);
  for (std::size_t axis = kTurnAxes; axis < kNudgeParameters.size(); ++axis) {
    for (const double shift : {-0.2, 0.2})
      std::ranges::copy(bestCoarseTurns(sightings, movedAlong(now, axis, shift), 1, 2, task),
                        std::back_inserter(starts));
  }
  // All get a short climb, and the best few a long one.
  for (const auto& [count, mostScores] : {std::pair(starts.size(), 100), {4, 400}}) {
    starts.resize(count);
    parallelFor(count, [&, most = mostScores](std::size_t i) {
      task.throwIfCancelled();
      starts[i] = climbAllAxes(sightings, now, starts[i].nudge, most);
    });
    std::ranges::sort(starts, std::greater(), &Scored::score);
  }
  return starts[0].nudge;
}

}  // namespace voxelscope
