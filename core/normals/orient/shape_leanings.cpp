#include "core/normals/orient/leanings.hpp"
#include "core/normals/orient/sight_lines.hpp"

namespace voxelscope {
namespace {

/// Sums over the lines through one voxel, each weighted by how squarely it meets the surface.
struct Votes {
  float lines = 0;
  float forFront = 0;
  /// Of those that meet another surface.
  float closed = 0;
};

/// From -1 to 1. `incidence` is positive where the line leaves the front towards the open side.
float voteOf(Sight sight, float incidence, float spacing, const OrientationPlan& plan) {
  const bool frontOpen = std::isinf(sight.front);
  const bool backOpen = std::isinf(sight.back);
  // Between two surfaces, air is likelier on the side with more room. A narrow gap says little, since the
  // back of a cupboard has less room towards the wall than inside.
  if (!frontOpen && !backOpen)
    return 0.6F * (sight.front - sight.back) / (sight.front + sight.back + 20 * spacing);
  // Air is where a line escapes through the open side, and never where it escapes through the ground.
  if (plan.openSide) return incidence > 0 ? 1 : -1;
  if (frontOpen == backOpen) return 0;
  return frontOpen == (plan.shape == FacingRule::Outward) ? 1 : -1;
}

float leaningOf(const Votes& votes, const Voxel& voxel, const OrientationPlan& plan) {
  constexpr float kSettled = 0.75F;
  constexpr float kRough = 0.05F;
  const float mean = votes.lines > 0 ? votes.forFront / votes.lines : 0;
  // Foliage and wires have no inside, so nothing argues against their facing the sky.
  const bool terrain = plan.shape == FacingRule::Up || plan.shape == FacingRule::Vertical;
  if (terrain && plan.openSide && (voxel.curvature > kRough || voxel.status() != Status::Ok)) {
    const float rise = dot(voxel.normal, plan.openSide->as<float>());
    return 4 * rise * std::abs(rise) + 0.3F * mean;
  }
  if (std::abs(mean) >= kSettled) return mean / kSettled;
  if (plan.openSide) return 0.3F * mean;
  // A sheet is more open on its convex side wherever it bends. That must not outweigh its being one sheet.
  const float closed = votes.lines > 0 ? votes.closed / votes.lines : 0;
  return mean * (0.01F + 0.3F * closed * closed * closed);
}

}  // namespace

Leanings leaningsByShape(const NormalsResult& result, const OrientationPlan& plan, const Task& task) {
  const std::span<const Voxel> voxels = result.voxels;
  std::vector<Votes> votes(voxels.size());
  const auto spacing = static_cast<float>(voxelSpacing(result, plan));
  SightLines lines(voxels, spacing);
  const auto directions = linesAround(plan.openSide.value_or(Vec3d{0, 0, 1}).as<float>());
  for (const Vec3f direction :
       std::span(directions).first(plan.openSide ? kRisingLines : directions.size())) {
    task.throwIfCancelled();
    lines.lookAlong(direction);
    const auto vote = [&](std::uint32_t voxel, Sight sight) {
      const float incidence = dot(voxels[voxel].normal, direction);
      Votes& own = votes[voxel];
      own.lines += std::abs(incidence);
      own.forFront += std::abs(incidence) * voteOf(sight, incidence, spacing, plan);
      own.closed += sight.isOpen() ? 0 : std::abs(incidence);
    };
    parallelForItems(
        lines.columns(), [&](std::size_t column) { lines.forEachSight(column, vote); }, 512);
  }

  Leanings leanings(voxels.size());
  parallelForItems(voxels.size(), [&](std::size_t i) {
    if (voxels[i].hasNormal()) leanings[i] = leaningOf(votes[i], voxels[i], plan);
  });
  return leanings;
}

}  // namespace voxelscope
