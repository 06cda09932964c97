#pragma once

#include "core/normals/voxel.hpp"

// What a voxel sees along a line, and what that says of its sign. The CPU and the GPU share it.
namespace voxelscope {

/// How far a voxel sees along a line before another surface is in the way. Infinite if none is.
struct Sight {
  float front;
  float back;

  VOXELSCOPE_SHARED bool isOpen() const { return std::isinf(front) && std::isinf(back); }
};

/// Narrow columns along one direction.
class SightColumns {
public:
  SightColumns() = default;
  /// `spacing` is the distance between neighbours on a surface, and `along` has unit length.
  SightColumns(Vec3f along, float spacing)
      : direction(along),
        m_spacing(spacing),
        m_depth(along / (kDepthStep * spacing)),
        m_across(perpendicular(along) / (kColumnWidth * spacing)),
        m_up(cross(along, perpendicular(along)) / (kColumnWidth * spacing)) {}

  /// In CellOrder, these run along each column in turn.
  VOXELSCOPE_SHARED Cell cellOf(Vec3f point) const {
    const auto along = [point](Vec3f axis) {
      return static_cast<std::int32_t>(std::floor(std::fmin(std::fmax(dot(point, axis), -0x1p29F), 0x1p29F)));
    };
    return {along(m_depth), along(m_across), along(m_up)};
  }

  /// False if the line runs too nearly along the voxel's surface to tell.
  VOXELSCOPE_SHARED bool canSee(Vec3f normal) const {
    return std::fabs(dot(normal, direction)) >= kLeastIncidence;
  }

  /// The front is the side that the normal points to. `placeAt(steps, place)` gives the centroid so many
  /// steps along the voxel's column, or returns false past its end.
  template <class PlaceAt>
  VOXELSCOPE_SHARED Sight sightOf(Vec3f centroid, Vec3f normal, const PlaceAt& placeAt) const {
    const auto look = [&](std::int64_t way, Vec3f side) {
      // Points far finer than the spacing could otherwise make this quadratic.
      constexpr int kMostSingleSteps = 32;
      Vec3f other{};
      for (std::int64_t steps = 1, step = 1, at = way; placeAt(at, other); at += way * step, ++steps) {
        if (dot(other - centroid, side) > kOwnThickness * m_spacing) return length(other - centroid);
        if (steps > kMostSingleSteps) step *= 2;
      }
      return INFINITY;
    };
    const int forwards = dot(normal, direction) > 0 ? 1 : -1;
    return {look(forwards, normal), look(-forwards, -normal)};
  }

  Vec3f direction{};

private:
  /// In spacings. A column this wide hardly ever passes between the voxels of a surface.
  static constexpr float kColumnWidth = 2;
  static constexpr float kDepthStep = 0.5;
  /// In spacings, along the normal. What is nearer than this is the voxel's own surface.
  static constexpr float kOwnThickness = 0.8F;
  static constexpr float kLeastIncidence = 0.4F;

  float m_spacing = 0;
  Vec3f m_depth{}, m_across{}, m_up{};
};

/// Sums over the lines through one voxel, each weighted by how squarely it meets the surface.
struct SightVotes {
  float lines;
  float forFront;
  /// Of those that meet another surface.
  float closed;
};

/// How sights become a leaning, for one shape of scene.
struct SightRule {
  float spacing;
  bool outward;
  bool terrain;
  /// See OrientationPlan::openSide.
  bool hasOpenSide;
  Vec3f openSide;

  /// `incidence` is positive where the line leaves the front towards the open side.
  VOXELSCOPE_SHARED void add(SightVotes& votes, Sight sight, float incidence) const {
    votes.lines += std::fabs(incidence);
    votes.forFront += std::fabs(incidence) * voteOf(sight, incidence);
    votes.closed += sight.isOpen() ? 0 : std::fabs(incidence);
  }

  VOXELSCOPE_SHARED float leaningOf(const SightVotes& votes, const Voxel& voxel) const {
    constexpr float kSettled = 0.75F;
    constexpr float kRough = 0.05F;
    if (!voxel.hasNormal()) return 0;
    const float mean = votes.lines > 0 ? votes.forFront / votes.lines : 0;
    // Foliage and wires have no inside, so nothing argues against their facing the sky.
    if (terrain && hasOpenSide && (voxel.curvature > kRough || voxel.status() != Status::Ok)) {
      const float rise = dot(voxel.normal, openSide);
      return 4 * rise * std::fabs(rise) + 0.3F * mean;
    }
    if (std::fabs(mean) >= kSettled) return mean / kSettled;
    if (hasOpenSide) return 0.3F * mean;
    // A sheet is more open on its convex side wherever it bends. That must not outweigh its being one sheet.
    const float closed = votes.lines > 0 ? votes.closed / votes.lines : 0;
    return mean * (0.01F + 0.3F * closed * closed * closed);
  }

private:
  /// From -1 to 1.
  VOXELSCOPE_SHARED float voteOf(Sight sight, float incidence) const {
    const bool frontOpen = std::isinf(sight.front);
    const bool backOpen = std::isinf(sight.back);
    // Between two surfaces, air is likelier on the side with more room. A narrow gap says little, since the
    // back of a cupboard has less room towards the wall than inside.
    if (!frontOpen && !backOpen)
      return 0.6F * (sight.front - sight.back) / (sight.front + sight.back + 20 * spacing);
    // Air is where a line escapes through the open side, and never where it escapes through the ground.
    if (hasOpenSide) return incidence > 0 ? 1 : -1;
    if (frontOpen == backOpen) return 0;
    return frontOpen == outward ? 1 : -1;
  }
};

}  // namespace voxelscope
