#pragma once

#include "core/geometry/principal_axes.hpp"
#include "core/normals/explain/rows.hpp"

#include <cmath>

namespace voxelscope::explaining {

/// A way to get a normal from the centroids around a query.
struct FitRule {
  /// What the covariance is taken about.
  enum class Centre { Mean, Query, Origin };
  /// The last is the first row of the matrix whose columns are the eigenvectors.
  enum class Axis { Least, Middle, Greatest, FirstRow };

  double radius = INFINITY;
  /// Of the neighbours, with the query.
  std::size_t most = SIZE_MAX;
  bool withQuery = true;
  Centre centre = Centre::Mean;
  Axis axis = Axis::Least;

  bool sameReachAs(const FitRule& other) const { return radius == other.radius && most == other.most; }
};

struct Fit {
  PrincipalAxes spread;
  std::size_t neighbours = 0;
  /// What float32's rounding of uncentred sums would move the normal by, in degrees.
  double float32Degrees = 0;

  /// From a row's normal to this axis, whatever its sign. NaN where rounding would decide the axis.
  double degreesFrom(Vec3f normal, FitRule::Axis axis) const;
};

/// The centroids around one row, the nearest first, with their running sums.
class Neighbourhood {
public:
  /// `zero` is the origin of the suspect's own coordinates.
  Neighbourhood(const Places& centroids, Vec3d query, std::size_t most, Vec3d zero);

  std::size_t size() const { return m_offsets.size(); }
  double distance(std::size_t neighbour) const { return length(m_offsets[neighbour]); }
  /// With the query. Nothing if there may be more than were gathered.
  std::optional<std::size_t> countBy(const FitRule& rule) const;
  /// Of the first so many. Nothing if they are too few.
  std::optional<Fit> fit(std::size_t count, const FitRule& rule) const;
  /// The normal that E[x x] - E[x] E[x] gives in float32.
  Vec3f uncentredNormal(std::size_t count, const FitRule& rule) const;

private:
  Vec3d m_place;
  bool m_complete;
  Points m_offsets;
  std::vector<std::pair<Vec3d, Symmetric3<double>>> m_sums;
};

}  // namespace voxelscope::explaining
