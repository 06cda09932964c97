#include "core/normals/sweep/motion_measure.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/geometry/subset.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/motion/icp.hpp"
#include "core/normals/motion/neighbour_frame.hpp"

#include <fmt/core.h>

#include <numbers>
#include <numeric>

namespace voxelscope {
namespace {

/// The step between the two halves: about what a car makes between two sweeps.
constexpr double kStepOfSize = 0.01;
constexpr double kStepDegrees = 1;

Vec3f normalNear(Vec3d place, const NormalsResult& result, const PointTree& tree) {
  const auto nearest = tree.closest((place - result.origin).as<float>(), INFINITY);
  return nearest ? result.voxels[nearest->index()].normal : Vec3f{quietNan(), 0, 0};
}

}  // namespace

MotionMeasure::MotionMeasure(const Input& input, Measure measure, const FrameRange& frames, const Task& task)
    : m_measure(measure) {
  task.report("Preparing the measure", 0);
  if (!pairFrames(input, frames, task)) pairHalves(input);
  for (Pair& pair : m_pairs) placeProbes(pair, input.survey.spacing);
}

bool MotionMeasure::pairFrames(const Input& input, const FrameRange& frames, const Task& task) {
  const bool needsPoses = m_measure == Measure::Stability;
  if (const std::string reason = whyNoNeighbourFrame(*input.cloud); !reason.empty()) {
    if (needsPoses)
      throw Error(input.cloud->name() + ": stability needs consecutive frames with poses, and " + reason);
    return false;
  }
  const CloudSource& source = input.cloud->sources[0];
  ImportChoices import = source.import;
  import.frames = frames;
  const Drive drive(source.place.value().inputs, import, FrameKind::Clouds, task);
  const std::optional<DrivePoses> poses = needsPoses ? requirePoses(drive) : findPoses(drive);
  if (!poses) return false;

  std::vector<std::size_t> chosen = drive.chosenFrames();
  std::erase_if(chosen, [&](std::size_t frame) { return frame < frames.first + frames.step; });
  if (chosen.empty()) throw UsageError("this measure needs two frames or more");
  const auto read = [&](std::size_t frame) {
    const CloudPtr cloud = drive.cloud(frame, {.task = {task.stop, {}}});
    if (cloud->finitePoints == 0) throw Error(drive.nameOf(frame) + ": it has no points");
    return input.filter.empty() ? cloud : filterCloud(*cloud, input.filter);
  };
  // A recording's first and last frames often lie outside its transforms.
  std::string failure;
  std::vector<std::string> numbers;
  const Subset some(chosen.size(), kMostPairs);
  for (std::size_t i = 0; i < some.size(); ++i) {
    const std::size_t now = chosen[some[i]];
    const std::size_t before = now - frames.step;
    const std::string refusal = refusalOf([&] {
      m_pairs.push_back({read(now), read(before), poses->between(now, before)});
    });
    if (refusal.empty()) numbers.push_back(std::to_string(now));
    if (failure.empty()) failure = refusal;
  }
  if (m_pairs.empty()) throw Error(failure);
  m_basis = fmt::format("It is over {} {}, {} against the one before. Poses: {}.",
                        numbers.size() == 1 ? "frame" : "frames", listed(numbers, "and"),
                        numbers.size() == 1 ? "held" : "each", poses->source);
  if (!failure.empty()) m_basis += " Some were left out: " + failure + ".";
  return true;
}

void MotionMeasure::pairHalves(const Input& input) {
  const Cloud& cloud = *input.cloud;
  const auto& [low, high] = input.survey.bulk;
  const double step = kStepOfSize * length(high - low);
  const Vec3d middle = (low + high) / 2.0;
  // Along no axis, so that no cell lands on another.
  Pose local = Pose::rotation(Vec3d{2, 3, 6} / 7.0, kStepDegrees * std::numbers::pi / 180);
  local.translation = middle - local.rotate(middle) + Vec3d{6, -3, 2} * (step / 7);
  Buffer<Vec3f> kept;
  Buffer<Vec3f> moved;
  for (const Vec3f& point : cloud.points) {
    if (isFinite(point))
      hashOf(point) % 2 == 0 ? kept.push_back(point) : moved.push_back(local(point.as<double>()).as<float>());
  }
  m_pairs.push_back({withPoints(cloud, cloud.origin, std::move(kept)),
                     withPoints(cloud, cloud.origin, std::move(moved)),
                     Pose{.translation = cloud.origin}.after(local).after({.translation = -cloud.origin})});
  m_basis = fmt::format(
      "With no poses, half of the points are registered to the other half, which is moved by {} {} and {}.",
      formatNumber(step, 2), input.unit(), formatDegrees(kStepDegrees));
}

void MotionMeasure::placeProbes(Pair& pair, double spacing) const {
  for (const std::size_t point : spreadOut(pair.now->points, spacing))
    pair.probes.push_back(pair.now->position(point));
  if (m_measure != Measure::Stability) return;
  // Only what both frames saw can be judged.
  std::vector<Vec3f> seen;
  std::ranges::copy_if(pair.before->points, std::back_inserter(seen),
                       [](Vec3f point) { return isFinite(point); });
  PointTree tree;
  tree.build(
      seen.size(), [&](std::size_t i) { return seen[i]; }, spacing > 0 ? spacing : 1);
  std::erase_if(pair.probes, [&](Vec3d probe) {
    return !tree.closest((pair.toBefore(probe) - pair.before->origin).as<float>(), 2 * spacing);
  });
}

Score MotionMeasure::score(const Fit& fit, const Task& task) const {
  return m_measure == Measure::Stability ? stability(fit) : registration(fit, task);
}

Score MotionMeasure::stability(const Fit& fit) const {
  std::vector<double> angles;
  for (const Pair& pair : m_pairs) {
    const NormalsResultPtr now = fit(pair.now);
    const NormalsResultPtr before = fit(pair.before);
    const PointTree treeNow(now->voxels, now->settings.voxel);
    const PointTree treeBefore(before->voxels, before->settings.voxel);
    const std::size_t first = angles.size();
    angles.resize(first + pair.probes.size());
    const auto judge = [&](std::size_t i) {
      const Vec3d turned = pair.toBefore.rotate(normalNear(pair.probes[i], *now, treeNow).as<double>());
      angles[first + i] =
          signFreeAngle(turned.as<float>(), normalNear(pair.toBefore(pair.probes[i]), *before, treeBefore));
    };
    parallelForItems(pair.probes.size(), judge, 1024);
  }
  return scoreOfAngles(std::move(angles));
}

Score MotionMeasure::registration(const Fit& fit, const Task& task) const {
  std::vector<double> distances;
  std::size_t probes = 0;
  for (const Pair& pair : m_pairs) {
    const Registration found = registerVoxels(*fit(pair.now), *fit(pair.before), {}, task);
    probes += pair.probes.size();
    if (!found.converged) continue;
    for (const Vec3d probe : pair.probes)
      distances.push_back(length(found.transform(probe) - pair.toBefore(probe)));
  }
  if (distances.empty()) return {};
  const auto count = static_cast<double>(distances.size());
  return {std::accumulate(distances.begin(), distances.end(), 0.0) / count,
          count / static_cast<double>(probes), rootMeanSquare(distances)};
}

}  // namespace voxelscope
