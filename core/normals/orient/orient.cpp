#include "core/normals/orient/orient.hpp"

#include "core/normals/orient/leanings.hpp"
#include "core/normals/orient/sight_lines.hpp"
#include "core/run/out_of_memory.hpp"

namespace voxelscope {
namespace {

Leanings leaningsByShape(Orienter& orienter, const OrientationPlan& plan, float spacing, const Task& task) {
  const SightRule rule{spacing, plan.shape == FacingRule::Outward,
                       plan.shape == FacingRule::Up || plan.shape == FacingRule::Vertical,
                       plan.openSide.has_value(), plan.openSide.value_or(Vec3d{0, 0, 1}).as<float>()};
  const auto directions = linesAround(rule.openSide);
  return orienter.leaningsBySight(
      rule, std::span(directions).first(plan.openSide ? kRisingLines : directions.size()), task);
}

Leanings alongTheVertical(const NormalsResult& result) {
  Leanings leanings(result.voxels.size());
  parallelForItems(leanings.size(), [&](std::size_t i) {
    const Voxel& voxel = result.voxels[i];
    leanings[i] = dot(voxel.normal, localVertical(result.position(voxel)).as<float>());
  });
  return leanings;
}

Leanings leaningsOf(Orienter& orienter, const NormalsResult& result, const Cloud& cloud,
                    const OrientationPlan& plan, const Task& task) {
  if (!plan.shape && plan.scans.empty()) return alongTheVertical(result);
  const auto spacing = static_cast<float>(voxelSpacing(result, plan));
  orienter.take(result.voxels);
  Leanings leanings =
      plan.shape ? leaningsByShape(orienter, plan, spacing, task) : Leanings(result.voxels.size());
  if (!plan.scans.empty()) addSensorLeanings(leanings, result, cloud, plan, task);
  orienter.makeConsistent(leanings, spacing, task);
  return leanings;
}

}  // namespace

void orientNormals(NormalsResult& result, const Cloud& cloud, const OrientationPlan& plan, const Task& task,
                   Orienter* gpu) {
  result.oriented = plan.applied;
  if (result.counts.validNormals == 0) return;
  Leanings leanings;
  try {
    if (gpu != nullptr) leanings = leaningsOf(*gpu, result, cloud, plan, task);
  } catch (const OutOfMemory&) {
    leanings.clear();  // The CPU gives the same signs.
  }
  if (leanings.empty()) leanings = leaningsOf(*makeHostOrienter(), result, cloud, plan, task);
  parallelForItems(leanings.size(), [&](std::size_t i) {
    if (leanings[i] < 0) result.voxels[i].normal = -result.voxels[i].normal;
  });
}

}  // namespace voxelscope
