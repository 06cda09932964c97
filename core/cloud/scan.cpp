#include "core/cloud/scan.hpp"

#include <Eigen/Geometry>

namespace voxelscope {

Rotation Rotation::ofRows(const std::array<Vec3d, 3>& rows) {
  Eigen::Matrix3d matrix;
  for (int row = 0; row < 3; ++row) matrix.row(row) << rows[row].x, rows[row].y, rows[row].z;
  // Files give as few as three decimals, and two such matrices may have been multiplied.
  if (!matrix.isUnitary(2e-2) || !(matrix.determinant() > 0)) return {};
  Eigen::Quaterniond quaternion = Eigen::Quaterniond(matrix).normalized();
  if (quaternion.w() < 0) quaternion.coeffs() *= -1;  // The same rotation, as it is usually written.
  return {quaternion.w(), {quaternion.x(), quaternion.y(), quaternion.z()}};
}

std::array<Vec3d, 3> Rotation::rows() const {
  const Eigen::Matrix3d matrix =
      Eigen::Quaterniond(w, axis.x, axis.y, axis.z).normalized().toRotationMatrix();
  const auto row = [&](int index) { return Vec3d{matrix(index, 0), matrix(index, 1), matrix(index, 2)}; };
  return {row(0), row(1), row(2)};
}

}  // namespace voxelscope
