// PCL is slow to compile, so only this file and pcl_icp.cpp include it.

#include "core/normals/pcl/pcl_session.hpp"

#include "core/timing/lap.hpp"

#include <pcl/features/normal_3d_omp.h>
#include <pcl/filters/voxel_grid.h>
#include <pcl/point_types.h>
#include <pcl/search/kdtree.h>

#include <optional>

namespace voxelscope {
namespace {

using Points = pcl::PointCloud<pcl::PointXYZ>;

class LocalSession final : public PclSession {
public:
  explicit LocalSession(std::span<const Vec3f> points) : m_points(points) {}

  PclTimes run(const PclJob& job, const Task&) override {
    if (m_phase != job.phase) loadInput(job.phase);

    const Stopwatch voxelWatch;
    const auto leaf = static_cast<float>(job.voxel);
    pcl::VoxelGrid<pcl::PointXYZ> grid;
    grid.setInputCloud(m_input);
    grid.setLeafSize(leaf, leaf, leaf);
    if (job.skipsFilter) {
      *m_centroids = *m_input;
    } else {
      grid.filter(*m_centroids);
    }
    const double voxelsMs = voxelWatch.ms();

    const Stopwatch normalWatch;
    if (job.ompThreads > 0) {
      estimate(pcl::NormalEstimationOMP<pcl::PointXYZ, pcl::Normal>(static_cast<unsigned>(job.ompThreads)),
               job);
    } else {
      estimate(pcl::NormalEstimation<pcl::PointXYZ, pcl::Normal>(), job);
    }
    return {voxelsMs, normalWatch.ms()};
  }

  std::vector<PclVoxel> voxels(const Task&) override {
    std::vector<PclVoxel> voxels(m_normals.size());
    for (std::size_t i = 0; i < voxels.size(); ++i) {
      const pcl::PointXYZ& p = (*m_centroids)[i];
      const pcl::Normal& n = m_normals[i];
      voxels[i] = {{p.x, p.y, p.z}, {n.normal_x, n.normal_y, n.normal_z}, n.curvature};
    }
    return voxels;
  }

private:
  void loadInput(Vec3f phase) {
    m_input->clear();
    m_input->reserve(m_points.size());
    bool dense = true;
    for (const Vec3f& offset : m_points) {
      const Vec3f point = offset + phase;
      m_input->push_back({point.x, point.y, point.z});
      dense = dense && isFinite(point);
    }
    m_input->is_dense = dense;  // PCL skips non-finite points only when told that there are some.
    m_phase = phase;
  }

  template <class Estimator>
  void estimate(Estimator estimator, const PclJob& job) {
    estimator.setInputCloud(m_centroids);
    // Unsorted, as PCL's default is. Naming it keeps later versions from choosing another search.
    estimator.setSearchMethod(std::make_shared<pcl::search::KdTree<pcl::PointXYZ>>(false));
    if (job.neighbours > 0) {
      estimator.setKSearch(job.neighbours);
    } else {
      estimator.setRadiusSearch(job.radius);
    }
    estimator.setViewPoint(job.viewpoint.x, job.viewpoint.y, job.viewpoint.z);
    estimator.compute(m_normals);
  }

  std::span<const Vec3f> m_points;
  std::optional<Vec3f> m_phase;
  Points::Ptr m_input = std::make_shared<Points>();
  Points::Ptr m_centroids = std::make_shared<Points>();
  pcl::PointCloud<pcl::Normal> m_normals;
};

}  // namespace

std::unique_ptr<PclSession> openLocalPclSession(std::span<const Vec3f> points) {
  return std::make_unique<LocalSession>(points);
}

std::string pclVersion() {
  return PCL_VERSION_PRETTY;
}

}  // namespace voxelscope
