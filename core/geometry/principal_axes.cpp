#include "core/geometry/principal_axes.hpp"

#include <Eigen/Eigenvalues>

namespace voxelscope {

void addOuterProduct(Symmetric3<double>& sum, Vec3d v) {
  sum = {sum.xx + v.x * v.x, sum.xy + v.x * v.y, sum.xz + v.x * v.z,
         sum.yy + v.y * v.y, sum.yz + v.y * v.z, sum.zz + v.z * v.z};
}

PrincipalAxes principalAxes(const Symmetric3<double>& c) {
  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(
      Eigen::Matrix3d{{c.xx, c.xy, c.xz}, {c.xy, c.yy, c.yz}, {c.xz, c.yz, c.zz}});
  PrincipalAxes result;
  for (int i = 0; i < 3; ++i) {
    const auto axis = solver.eigenvectors().col(i);
    result.variances[i] = std::max(0.0, solver.eigenvalues()[i]);
    result.axes[i] = {axis.x(), axis.y(), axis.z()};
  }
  return result;
}

PrincipalAxes principalAxes(std::span<const Vec3d> points) {
  const auto count = static_cast<double>(points.size());
  Vec3d offset{};
  for (const Vec3d& point : points) offset = offset + (point - points[0]) / count;
  Symmetric3<double> covariance{};
  for (const Vec3d& point : points)
    addOuterProduct(covariance, (point - points[0] - offset) / std::sqrt(count));
  PrincipalAxes result = principalAxes(covariance);
  result.mean = points[0] + offset;
  return result;
}

}  // namespace voxelscope
