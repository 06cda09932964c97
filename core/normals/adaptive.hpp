#pragma once

#include "core/geometry/tree_view.hpp"
#include "core/normals/neighbourhood.hpp"

namespace voxelscope {

/// The methods whose reach differs from voxel to voxel. The CPU and the GPU both run this code, and since its
/// sums are integers, the order in which a search yields neighbours cannot change a bit.
class AdaptiveEstimator {
public:
  AdaptiveEstimator(const NormalsSettings& settings, const NormalsRules& rules)
      : m_settings(settings), m_neighbourhood(rules.neighbourhood), m_sensor(rules.sensor) {}

  bool countsNeighbours() const {
    return m_settings.method == Method::Nearest || m_settings.method == Method::Capped;
  }

  /// For a method that counts neighbours: how many it takes, of those whose squared distance is under the
  /// cap.
  VOXELSCOPE_SHARED std::uint32_t mostNeighbours() const {
    return static_cast<std::uint32_t>(m_settings.neighbours);
  }
  VOXELSCOPE_SHARED float squaredCap() const {
    return m_settings.method == Method::Capped ? m_neighbourhood.radiusSquared : TreeView::kAnyDistance;
  }

  /// For the integer sums of neighbours that reach to this squared distance.
  VOXELSCOPE_SHARED float scaleFor(float farthest) const {
    return Sphere(greater<double>(std::sqrt(farthest), m_settings.voxel), false).scale;
  }
  VOXELSCOPE_SHARED const Facing& facing() const { return m_neighbourhood.facing; }

  /// `centroidOf(index)` gives a position. Returns the squared distance of the farthest.
  template <class CentroidOf>
  VOXELSCOPE_SHARED float fitToFound(Voxel& voxel, const Neighbour* found, std::uint32_t count,
                                     const CentroidOf& centroidOf) const {
    float farthest = 0;
    for (std::uint32_t i = 0; i < count; ++i) farthest = greater(farthest, found[i].squared());
    const float scale = scaleFor(farthest);
    NarrowMoments moments;
    for (std::uint32_t i = 0; i < count; ++i)
      moments.add(centroidOf(found[i].index()) - voxel.centroid, scale);
    moments.finish(voxel, m_neighbourhood.facing);
    return farthest;
  }

  /// For the others. `sumWithin(sphere)` gives the Moments of the neighbours, wide if the rules' are.
  template <class SumWithin>
  VOXELSCOPE_SHARED void fitToSpheres(Voxel& voxel, const SumWithin& sumWithin) const {
    double radius = firstRadiusAt(voxel.centroid);
    bool sound = false;
    for (int scale = 0; scale < scales(); ++scale, radius *= m_settings.scaleStep) {
      Voxel trial{};
      trial.centroid = voxel.centroid;
      sumWithin(Sphere(radius, m_neighbourhood.wide)).finish(trial, m_neighbourhood.facing);
      keepBetterScale(voxel, trial, sound);
    }
  }

  double largestRadiusAt(Vec3f centroid) const {
    double radius = firstRadiusAt(centroid);
    for (int scale = 1; scale < scales(); ++scale) radius *= m_settings.scaleStep;
    return radius;
  }

  static VOXELSCOPE_SHARED double grownRadius(const NormalsSettings& settings, Vec3f centroid, Vec3d sensor) {
    return lesser(settings.radius + settings.growth * length(centroid.as<double>() - sensor),
                  kMostGrowth * settings.radius);
  }

  /// Offered scales from the smallest up, it keeps the sound one of least curvature, or failing any, the
  /// last.
  static VOXELSCOPE_SHARED void keepBetterScale(Voxel& best, const Voxel& trial, bool& bestIsSound) {
    const bool sound = trial.status() == Status::Ok && trial.neighbours() >= kFewestForScale;
    if (!bestIsSound || (sound && trial.curvature < best.curvature))
      best.setNormal(trial.normal, trial.curvature, trial.neighbours(), trial.status());
    bestIsSound = bestIsSound || sound;
  }

private:
  VOXELSCOPE_SHARED int scales() const {
    return m_settings.method == Method::Growing ? 1 : static_cast<int>(m_settings.scales);
  }
  VOXELSCOPE_SHARED double firstRadiusAt(Vec3f centroid) const {
    return m_settings.method == Method::Growing ? grownRadius(m_settings, centroid, m_sensor)
                                                : m_settings.radius;
  }
  NormalsSettings m_settings;
  Neighbourhood m_neighbourhood;
  Vec3d m_sensor;
};

}  // namespace voxelscope
