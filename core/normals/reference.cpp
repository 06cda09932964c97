// The pipeline in its plainest form. Which cell a point is in and which centroids are neighbours are float32
// rules, as in PCL; every sum and the eigenvectors are float64.

#include "core/normals/reference.hpp"

#include "core/normals/neighbourhood.hpp"

#include <Eigen/Eigenvalues>

#include <map>

namespace voxelscope {
namespace {

Eigen::Vector3d toEigen(Vec3f v) {
  return {v.x, v.y, v.z};
}

std::vector<Voxel> findCentroids(const Cloud& cloud, const Lattice& lattice, const Task& task) {
  struct Sum {
    Vec3d position{};
    std::uint32_t points = 0;
  };
  std::map<Cell, Sum, CellOrder> sums;
  for (const Vec3f& offset : cloud.points) {
    task.throwIfCancelled();
    const Vec3f point = lattice.toFrame(offset);
    const Vec3f index = lattice.indexOf(point);
    if (!Lattice::inRange(index)) continue;
    Sum& sum = sums[cellFromIndex(index)];
    sum.position = sum.position + point.as<double>();
    ++sum.points;
  }

  std::vector<Voxel> voxels;
  for (const auto& [cell, sum] : sums) {
    Voxel& voxel = voxels.emplace_back();
    voxel.cell = cell;
    voxel.points = sum.points;
    voxel.centroid = (sum.position / sum.points).as<float>();
  }
  return voxels;
}

using BrickMap = std::map<Cell, std::vector<Vec3f>, CellOrder>;

std::vector<Eigen::Vector3d> findNeighbours(Vec3f centre, const BrickMap& bricks, const NormalsRules& rules) {
  std::vector<Eigen::Vector3d> neighbours;
  for (int around = 0; around < 27; ++around) {
    const auto brick =
        bricks.find(rules.bricks.of(centre) + Cell{around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1});
    if (brick == bricks.end()) continue;
    for (const Vec3f& candidate : brick->second) {
      if (rules.neighbourhood.contains(candidate - centre)) neighbours.push_back(toEigen(candidate));
    }
  }
  return neighbours;
}

/// The normal is the direction in which the neighbours spread least.
void fitNormal(Voxel& voxel, const std::vector<Eigen::Vector3d>& neighbours, Vec3f viewpoint) {
  const auto count = static_cast<std::uint32_t>(neighbours.size());
  if (count < kFewestNeighbours) return voxel.setNoNormal(count);

  Eigen::Vector3d mean = Eigen::Vector3d::Zero();
  for (const Eigen::Vector3d& neighbour : neighbours) mean += neighbour;
  mean /= count;
  Eigen::Matrix3d scatter = Eigen::Matrix3d::Zero();
  for (const Eigen::Vector3d& neighbour : neighbours)
    scatter += (neighbour - mean) * (neighbour - mean).transpose();

  const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(scatter);
  const Eigen::Vector3d& l = solver.eigenvalues();
  Eigen::Vector3d normal = solver.eigenvectors().col(0);
  if (normal.dot(toEigen(viewpoint) - toEigen(voxel.centroid)) < 0) normal = -normal;
  const double curvature = l[0] > 0 ? l[0] / l.sum() : 0;
  voxel.setNormal(Vec3d{normal.x(), normal.y(), normal.z()}.as<float>(), static_cast<float>(curvature), count,
                  statusOf(l[0], l[1], l[2]));
}

void findNormals(std::vector<Voxel>& voxels, const NormalsRules& rules, const Task& task) {
  BrickMap bricks;
  for (const Voxel& voxel : voxels) {
    task.throwIfCancelled();
    bricks[rules.bricks.of(voxel.centroid)].push_back(voxel.centroid);
  }
  for (Voxel& voxel : voxels) {
    task.throwIfCancelled();
    fitNormal(voxel, findNeighbours(voxel.centroid, bricks, rules), rules.neighbourhood.viewpoint);
  }
}

class ReferenceRunner final : public NormalsRunner {
public:
  explicit ReferenceRunner(CloudPtr cloud) : m_cloud(std::move(cloud)) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    Stopwatch watch;
    const NormalsRules rules(settings, m_cloud->origin, m_cloud->viewpoint);
    m_settings = settings;
    m_voxels = findCentroids(*m_cloud, rules.lattice, task);
    watch.endStage("voxels");
    findNormals(m_voxels, rules, task);
    watch.endStage("normals");
    return watch.lap();
  }

  NormalsResultPtr result(const Task&) override { return makeResult(*m_cloud, m_settings, m_voxels); }

private:
  CloudPtr m_cloud;
  NormalsSettings m_settings;
  std::vector<Voxel> m_voxels;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareReference(CloudPtr cloud, int) {
  return std::make_unique<ReferenceRunner>(std::move(cloud));
}

}  // namespace voxelscope
