#include "core/normals/motion/constraints.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <algorithm>

namespace voxelscope {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

// A motion's strength is the share of the points' squared displacement that lies along their normals. An end
// wall with a hundredth of a corridor's voxels gives 0.01.
constexpr double kLooseBelow = 0.005;
constexpr double kLeftAloneBelow = 0.002;
/// A motion that owes less than this share to its turn is a shift.
constexpr double kLeastTurn = 0.02;

Vector6 rowOf(Vec3d point, Vec3d normal) {
  const Vec3d arm = cross(point, normal);
  return {arm.x, arm.y, arm.z, normal.x, normal.y, normal.z};
}

/// The columns may be any basis of the directions. This gives the one nearest to the coordinate axes.
void addAxes(const MatrixXd& directions, bool turns, std::vector<LooseMotion>& motions) {
  const Eigen::Index count = std::min<Eigen::Index>(directions.cols(), 3);
  if (count == 0) return;
  const MatrixXd basis = Eigen::SelfAdjointEigenSolver<MatrixXd>(directions * directions.transpose())
                             .eigenvectors()
                             .rightCols(count);
  MatrixXd projector = basis * basis.transpose();
  for (Eigen::Index i = 0; i < count; ++i) {
    Eigen::Index nearest = 0;
    projector.diagonal().maxCoeff(&nearest);
    const VectorXd axis = projector.col(nearest).normalized();
    motions.push_back({turns, {axis[0], axis[1], axis[2]}});
    projector -= axis * axis.transpose();
  }
}

/// The columns are motions about the centroid, each of which moves the points by 1.
std::vector<LooseMotion> describe(const MatrixXd& loose, const MatrixXd& inertia) {
  std::vector<LooseMotion> motions;
  if (loose.cols() == 0) return motions;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> byTurn(loose.topRows(3).transpose() * inertia *
                                                       loose.topRows(3));
  const MatrixXd sorted = loose * byTurn.eigenvectors();
  const Eigen::Index shifts = (byTurn.eigenvalues().array() < kLeastTurn).count();
  addAxes(sorted.bottomLeftCorner(3, shifts), false, motions);
  addAxes(sorted.topRightCorner(3, loose.cols() - shifts), true, motions);
  return motions;
}

}  // namespace

void PlaneConstraints::add(Vec3d point, Vec3d normal, Vec3d ownNormal, double distance, double weight) {
  const Vector6 row = rowOf(point, normal);
  const Vector6 weighted = weight * row;
  const Eigen::Vector4d place(point.x, point.y, point.z, 1);
  Matrix6::Map(m_products.data()).noalias() += weighted * row.transpose();
  Matrix6::Map(m_crossProducts.data()).noalias() += weighted * rowOf(point, ownNormal).transpose();
  Vector6::Map(m_gradient.data()) += weighted * distance;
  Eigen::Matrix4d::Map(m_moments.data()).noalias() += weight * place * place.transpose();
  ++m_pairs;
}

void PlaneConstraints::add(const PlaneConstraints& more) {
  const auto sum = [](auto& into, const auto& from) {
    std::ranges::transform(into, from, into.begin(), std::plus());
  };
  sum(m_products, more.m_products);
  sum(m_crossProducts, more.m_crossProducts);
  sum(m_gradient, more.m_gradient);
  sum(m_moments, more.m_moments);
  m_pairs += more.m_pairs;
}

PlaneConstraints::Step PlaneConstraints::solve() const {
  const double weight = m_moments.back();
  const MatrixXd moments = MatrixXd::Map(m_moments.data(), 4, 4) / weight;
  const VectorXd mean = moments.topRightCorner(3, 1);
  const MatrixXd spread = moments.topLeftCorner(3, 3) - mean * mean.transpose();
  // The margin keeps it positive for points on a line.
  const MatrixXd inertia =
      (spread.trace() + 1e-9 * moments.topLeftCorner(3, 3).trace() + 1e-30) * MatrixXd::Identity(3, 3) -
      spread;

  // In these coordinates every motion of length 1 moves the points by 1, as a root mean square.
  MatrixXd aboutCentroid = MatrixXd::Identity(6, 6);
  aboutCentroid.topLeftCorner(3, 3) = Eigen::SelfAdjointEigenSolver<MatrixXd>(inertia).operatorInverseSqrt();
  MatrixXd toOrigin = MatrixXd::Identity(6, 6);
  toOrigin.bottomLeftCorner(3, 3) << 0, -mean[2], mean[1], mean[2], 0, -mean[0], -mean[1], mean[0], 0;
  const MatrixXd even = toOrigin * aboutCentroid;

  const MatrixXd crossed = even.transpose() * MatrixXd::Map(m_crossProducts.data(), 6, 6) * even / weight;
  const Eigen::SelfAdjointEigenSolver<MatrixXd> strengths((crossed + crossed.transpose()) / 2);
  const auto below = [&](double limit) { return (strengths.eigenvalues().array() < limit).count(); };
  const MatrixXd held = even * strengths.eigenvectors().rightCols(6 - below(kLeftAloneBelow));
  const MatrixXd products = held.transpose() * MatrixXd::Map(m_products.data(), 6, 6) * held;
  const VectorXd motion =
      -held * products.ldlt().solve(held.transpose() * VectorXd::Map(m_gradient.data(), 6));
  return {{motion[0], motion[1], motion[2]},
          {motion[3], motion[4], motion[5]},
          describe(aboutCentroid * strengths.eigenvectors().leftCols(below(kLooseBelow)), inertia)};
}

}  // namespace voxelscope
