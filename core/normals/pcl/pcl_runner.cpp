#include "core/normals/pcl/pcl_runner.hpp"

#include "core/base/text.hpp"
#include "core/normals/cpu/fitter.hpp"
#include "core/normals/cpu/voxeliser.hpp"
#include "core/normals/pcl/pcl_worker.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

Box<float> finiteBounds(const Cloud& cloud) {
  Box<float> box;
  for (const Vec3f& point : cloud.points) {
    if (isFinite(point)) box.add(point);
  }
  return box;
}

/// PCL numbers its cells with an int. Its own test comes first here; it misses the other two cases.
void declineIfGridOverflows(const Box<float>& bounds, const Lattice& lattice) {
  constexpr double kLargestInt = std::numeric_limits<int>::max();
  const Vec3f min = lattice.toFrame(bounds.min);
  const Vec3f max = lattice.toFrame(bounds.max);
  const Vec3d first = lattice.indexOf(min).as<double>();
  const Vec3d last = lattice.indexOf(max).as<double>();
  double estimate = 1;
  double cells = 1;
  double farthest = 0;
  for (int axis = 0; axis < 3; ++axis) {
    estimate *= std::trunc(static_cast<double>((max[axis] - min[axis]) * lattice.inverse())) + 1;
    cells *= last[axis] - first[axis] + 1;
    farthest = std::max({farthest, -first[axis], last[axis]});
  }
  if (estimate > kLargestInt) {
    const Vec3d span = (max.as<double>() - min.as<double>()) / lattice.voxel() + Vec3d{1, 1, 1};
    throw Declined(
        fmt::format("PCL's voxel grid overflows: this extent needs {:.3g} cells of size {} and it can number "
                    "only 2.15e+09, so it "
                    "would return the input unfiltered. Use a larger voxel or another backend",
                    span.x * span.y * span.z, formatNumber(lattice.voxel(), 6)));
  }
  if (!(cells <= kLargestInt && farthest <= kLargestInt)) {
    throw Declined(
        "PCL's voxel grid overflows its 32-bit cell numbers here. Use a larger voxel or another backend");
  }
}

class PclRunner final : public NormalsRunner {
public:
  PclRunner(CloudPtr cloud, int ompThreads)
      : m_cloud(std::move(cloud)), m_bounds(finiteBounds(*m_cloud)), m_ompThreads(ompThreads) {}

  /// Its worker holds one cloud.
  bool take(const CloudPtr& cloud) override { return cloud == m_cloud; }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    if (m_bounds.empty()) throw Declined("PCL cannot filter a cloud that has no finite points");
    const bool nearest = settings.method == Method::Nearest;
    if (settings.method != Method::Radius && !nearest)
      throw Declined("PCL's estimators take a radius or the k nearest, and no other method");
    const NormalsRules rules(settings, *m_cloud);
    if (!settings.keepsPoints) declineIfGridOverflows(m_bounds, rules.lattice);
    m_settings = settings;
    const PclJob job{rules.lattice.phase(), rules.sensor.as<float>(),
                     settings.voxel,        settings.radius,
                     m_ompThreads,          nearest ? static_cast<int>(settings.neighbours) : 0,
                     settings.keepsPoints};
    // Held here until the answer comes: an exception then kills the worker, which may be in the middle of a
    // job.
    auto session = m_session ? std::move(m_session) : openPclSession(m_cloud->points, task);
    const PclTimes times = session->run(job, task);
    m_session = std::move(session);
    return {times.voxelsMs + times.normalsMs, {{"voxels", times.voxelsMs}, {"normals", times.normalsMs}}};
  }

  /// PCL reports no cells, counts or statuses. Those come from the cpu backend's code, on PCL's centroids.
  NormalsResultPtr result(const Task& task) override {
    auto session = std::move(m_session);
    if (!session) throw Error("PCL has no result to give");
    const std::vector<PclVoxel> theirs = session->voxels(task);
    m_session = std::move(session);

    const NormalsRules rules(m_settings, *m_cloud);
    Buffer<Voxel> voxels = cellsOf(theirs, rules.lattice, task);
    const bool axis = m_settings.orientation.isDirection();
    for (std::size_t i = 0; i < voxels.size(); ++i) {
      Voxel& voxel = voxels[i];
      voxel.centroid = theirs[i].centroid;
      voxel.setNoNormal(0);  // PCL's NaNs have either sign, and "-nan" is not in our formats.
      if (!isFinite(theirs[i].normal)) continue;
      // PCL turns normals towards a point alone.
      voxel.normal =
          axis ? rules.neighbourhood.facing.turn(theirs[i].normal, voxel.centroid) : theirs[i].normal;
      voxel.curvature = theirs[i].curvature;
    }
    if (m_settings.keepsPoints) {
      std::erase_if(voxels, [](const Voxel& voxel) { return voxel.points == 0; });
      sortByCell(voxels);
    }
    countNeighbours(voxels, m_settings, rules, task);
    const auto result = makeResult(*m_cloud, m_settings, voxels);
    result->source = NormalsSource::Library;
    result->library = "PCL " + pclVersion();
    return result;
  }

private:
  /// A voxel with its cell and point count for each of PCL's.
  Buffer<Voxel> cellsOf(const std::vector<PclVoxel>& theirs, const Lattice& lattice, const Task& task) const {
    Buffer<Voxel> voxels;
    if (m_settings.keepsPoints) {
      for (const PclVoxel& kept : theirs) voxels.push_back(voxelAt(kept.centroid, lattice));
      return voxels;
    }
    voxels = voxelise(m_cloud->points, lattice, task);
    if (voxels.size() != theirs.size()) {
      throw Declined(
          fmt::format("PCL returned {} for {}, so its voxel grid did not filter this cloud properly",
                      formatCount(theirs.size(), "point"), formatCount(voxels.size(), "occupied cell")));
    }
    return voxels;
  }

  CloudPtr m_cloud;
  Box<float> m_bounds;
  int m_ompThreads;
  NormalsSettings m_settings;
  std::unique_ptr<PclSession> m_session;
};

}  // namespace

std::unique_ptr<NormalsRunner> preparePcl(CloudPtr cloud, int) {
  return std::make_unique<PclRunner>(std::move(cloud), 0);
}

std::unique_ptr<NormalsRunner> preparePclOmp(CloudPtr cloud, int threads) {
  return std::make_unique<PclRunner>(std::move(cloud), threads);
}

}  // namespace voxelscope
