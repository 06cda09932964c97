// The pipeline in its plainest form. Which cell a point is in and which centroids are neighbours are float32
// rules, as in PCL; every sum and the eigenvectors are float64.

#include "core/normals/reference.hpp"

#include "core/normals/adaptive.hpp"

#include <Eigen/Eigenvalues>

#include <map>
#include <numeric>

namespace voxelscope {
namespace {

Eigen::Vector3d toEigen(Vec3f v) {
  return {v.x, v.y, v.z};
}

std::vector<Voxel> findCentroids(const Cloud& cloud, const Lattice& lattice, bool keepsPoints,
                                 const Task& task) {
  struct Sum {
    Vec3d position{};
    std::uint32_t points = 0;
  };
  std::multimap<Cell, Sum, CellOrder> sums;
  for (const Vec3f& offset : cloud.points) {
    task.throwIfCancelled();
    const Vec3f point = lattice.toFrame(offset);
    const Vec3f index = lattice.indexOf(point);
    if (!Lattice::inRange(index)) continue;
    const Cell cell = cellFromIndex(index);
    const auto known = keepsPoints ? sums.end() : sums.find(cell);
    Sum& sum = (known != sums.end() ? known : sums.emplace(cell, Sum()))->second;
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

using Neighbours = std::vector<Eigen::Vector3d>;

/// Finds the centroids near a point, for any radius up to `reach`.
class Search {
public:
  Search(const std::vector<Voxel>& voxels, double reach, const Task& task)
      : m_voxels(voxels), m_grid(reach, reach) {
    for (std::uint32_t i = 0; i < voxels.size(); ++i) {
      task.throwIfCancelled();
      m_bricks[m_grid.of(voxels[i].centroid)].push_back(i);
    }
  }

  /// If there are more than `most`, the nearest; of those equally near, the first in cell order.
  Neighbours within(Vec3f centre, double radius, double most = INFINITY) const {
    const Sphere sphere(radius, false);
    std::vector<std::pair<float, std::uint32_t>> found;
    for (int around = 0; around < 27; ++around) {
      const auto brick =
          m_bricks.find(m_grid.of(centre) + Cell{around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1});
      if (brick == m_bricks.end()) continue;
      for (const std::uint32_t i : brick->second) {
        const Vec3f offset = m_voxels[i].centroid - centre;
        if (sphere.contains(offset)) found.emplace_back(dot(offset, offset), i);
      }
    }
    if (static_cast<double>(found.size()) > most) {
      std::sort(found.begin(), found.end());
      found.resize(static_cast<std::size_t>(most));
    }
    Neighbours neighbours(found.size());
    for (std::size_t i = 0; i < found.size(); ++i)
      neighbours[i] = toEigen(m_voxels[found[i].second].centroid);
    return neighbours;
  }

private:
  const std::vector<Voxel>& m_voxels;
  Bricks m_grid;
  std::map<Cell, std::vector<std::uint32_t>, CellOrder> m_bricks;
};

/// The normal is the direction in which the neighbours spread least.
void fitNormal(Voxel& voxel, const Neighbours& neighbours, const Facing& facing) {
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
  const Eigen::Vector3f normal = solver.eigenvectors().col(0).cast<float>();
  const double curvature = l[0] > 0 ? l[0] / l.sum() : 0;
  voxel.setNormal(facing.turn({normal.x(), normal.y(), normal.z()}, voxel.centroid),
                  static_cast<float>(curvature), count, statusOf(l[0], l[1], l[2]));
}

/// Doubles a radius until every voxel has found enough.
void fitToNearest(std::vector<Voxel>& voxels, const NormalsSettings& settings, const Facing& facing,
                  const Task& task) {
  const double wanted = std::min(settings.neighbours, static_cast<double>(voxels.size()));
  std::vector<Voxel*> waiting(voxels.size());
  std::iota(waiting.begin(), waiting.end(), voxels.data());
  for (double radius = 2 * settings.voxel; !waiting.empty(); radius *= 2) {
    const Search search(voxels, radius, task);
    std::erase_if(waiting, [&](Voxel* voxel) {
      task.throwIfCancelled();
      const Neighbours neighbours = search.within(voxel->centroid, radius, wanted);
      const bool enough =
          static_cast<double>(neighbours.size()) == wanted || radius * radius > TreeView::kAnyDistance;
      if (enough) fitNormal(*voxel, neighbours, facing);
      return enough;
    });
  }
}

void findNormals(std::vector<Voxel>& voxels, const NormalsSettings& settings, const NormalsRules& rules,
                 const Task& task) {
  const Facing& facing = rules.neighbourhood.facing;
  if (settings.method == Method::Nearest) return fitToNearest(voxels, settings, facing, task);
  const Search search(voxels, largestRadius(settings), task);
  const double most = settings.method == Method::Capped ? settings.neighbours : INFINITY;
  const double scales = settings.method == Method::MultiScale ? settings.scales : 1;
  for (Voxel& voxel : voxels) {
    task.throwIfCancelled();
    double radius = settings.method == Method::Growing
                        ? AdaptiveEstimator::grownRadius(settings, voxel.centroid, rules.sensor)
                        : settings.radius;
    bool sound = false;
    for (int scale = 0; scale < scales; ++scale, radius *= settings.scaleStep) {
      Voxel trial = voxel;
      fitNormal(trial, search.within(voxel.centroid, radius, most), facing);
      AdaptiveEstimator::keepBetterScale(voxel, trial, sound);
    }
  }
}

class ReferenceRunner final : public NormalsRunner {
public:
  explicit ReferenceRunner(CloudPtr cloud) : m_cloud(std::move(cloud)) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    Stopwatch watch;
    const NormalsRules rules(settings, *m_cloud);
    std::vector<Voxel> voxels = findCentroids(*m_cloud, rules.lattice, settings.keepsPoints, task);
    watch.endStage("voxels");
    findNormals(voxels, settings, rules, task);
    m_result = makeResult(*m_cloud, settings, voxels);
    watch.endStage("normals");
    return watch.lap();
  }

  NormalsResultPtr result(const Task&) override { return m_result; }

private:
  CloudPtr m_cloud;
  NormalsResultPtr m_result;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareReference(CloudPtr cloud, int) {
  return std::make_unique<ReferenceRunner>(std::move(cloud));
}

}  // namespace voxelscope
