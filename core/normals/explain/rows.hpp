#pragma once

#include "core/base/task.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/explain/explanation.hpp"
#include "core/normals/result.hpp"

// What the stages of a diagnosis share. All positions count from the input's origin.
namespace voxelscope::explaining {

using Cause = Explanation::Cause;
using Points = std::vector<Vec3d>;

/// The side under suspicion, in the order in which it wrote them.
struct Rows {
  Points positions;
  /// NaN where there is none.
  std::vector<Vec3f> normals;
};

/// Points with a tree to find them by.
class Places {
public:
  Places(Points points, double grain);

  const Points& points() const { return m_points; }
  std::optional<std::uint32_t> nearest(Vec3d place, double within) const;
  /// Up to `most`, the nearest first.
  std::vector<Neighbour> around(Vec3d place, std::size_t most) const {
    return m_tree.nearest(place.as<float>(), most);
  }
  /// Of the others, the share that has one of these within the distance.
  double shareWithin(const Points& others, double distance) const;

private:
  Points m_points;
  PointTree m_tree;
};

/// The side that is trusted, and its input.
struct Reference {
  const Cloud& cloud;
  const NormalsResult& result;
  /// Of the result's voxels, in order.
  Places centroids;
  /// "A" or "B": the side under suspicion.
  std::string suspect;
  const Task& task;

  double voxel() const { return result.settings.voxel; }
  /// Two tools that made the same centroid agree far more closely than this.
  double samePlace() const { return voxel() / 500; }
  /// "0.15 m".
  std::string length(double value, int digits = 3) const;
  std::string place(Vec3d value) const;
};

/// "99.8%". It is never rounded up to 100.
std::string percent(double share);
double medianOf(std::vector<double> values);

/// Up to `most` of the numbers below `count`, spread over them all, and the same each time.
std::vector<std::size_t> sampleOf(std::size_t count, std::size_t most);
Points sampleOf(const Points& points, std::size_t most);

/// The number with the fewest digits in the range.
double roundestBetween(double low, double high);

}  // namespace voxelscope::explaining
