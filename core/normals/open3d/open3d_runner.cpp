#include "core/normals/open3d/open3d_runner.hpp"

#include "core/base/child_process.hpp"
#include "core/base/text.hpp"
#include "core/normals/cpu/fitter.hpp"
#include "core/normals/open3d/python.hpp"
#include "core/normals/open3d/worker_script.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

// These match worker.py.
struct Job {
  double voxel;
  double radius;
  double neighbours;
  double facesPoint;
  Vec3d target;
};

struct Row {
  Vec3d centroid;
  Vec3d normal;
};

/// A Python process with Open3D loaded and holding one cloud.
class Worker {
public:
  Worker(std::span<const Vec3d> points, int threads, const Task& task)
      : m_process({open3dPython().program, "-c", kOpen3dScript, std::to_string(threads)}) {
    expectSuccess(task);
    m_version = receiveText(task);
    channel().sendArray(points, task);
  }

  const std::string& version() const { return m_version; }

  Lap run(const Job& job, const Task& task) {
    channel().sendValue('r', task);
    channel().sendValue(job, task);
    expectSuccess(task);
    const auto [voxels, normals] = channel().receiveValue<std::array<double, 2>>(task);
    return {voxels + normals, {{"voxels", voxels}, {"normals", normals}}};
  }

  std::vector<Row> rows(const Task& task) {
    channel().sendValue('f', task);
    expectSuccess(task);
    return channel().receiveArray<Row>(task);
  }

private:
  const Channel& channel() const { return m_process.channel(); }

  std::string receiveText(const Task& task) const {
    const std::vector<char> text = channel().receiveArray<char>(task);
    return printable({text.data(), text.size()});
  }

  void expectSuccess(const Task& task) const {
    if (const std::string failure = receiveText(task); !failure.empty())
      throw Error("Open3D failed in " + open3dPython().program + ": " + failure);
  }

  ChildProcess m_process;
  std::string m_version;
};

class Open3dRunner final : public NormalsRunner {
public:
  /// Open3D crashes on points that are not finite, so it never sees them.
  Open3dRunner(CloudPtr cloud, int threads) : m_cloud(std::move(cloud)), m_threads(threads) {
    for (const Vec3f& point : m_cloud->points) {
      if (isFinite(point)) m_bounds.add(m_points.emplace_back(point.as<double>()));
    }
  }

  /// Its worker holds one cloud.
  bool take(const CloudPtr& cloud) override { return cloud == m_cloud; }

  Lap run(const NormalsSettings& settings, const Task& task) override {
    declineIfUnable(settings);
    m_settings = settings;
    const bool axis = settings.orientation.isDirection();
    const Job job{settings.keepsPoints ? 0 : settings.voxel,
                  uses(settings.method, kRadiusParameter) ? settings.radius : 0,
                  uses(settings.method, kNeighboursParameter) ? settings.neighbours : 0, axis ? 0.0 : 1.0,
                  axis ? settings.orientation.vector
                       : settings.orientation.sensor(m_cloud->viewpoint) - m_cloud->origin};
    // Held here until the answer comes, so that an exception kills a worker that may be in the middle of a
    // job.
    auto worker = m_worker ? std::move(m_worker) : std::make_unique<Worker>(m_points, m_threads, task);
    Lap lap = worker->run(job, task);
    m_worker = std::move(worker);
    return lap;
  }

  NormalsResultPtr result(const Task& task) override {
    auto worker = std::move(m_worker);
    if (!worker) throw Error("Open3D has no result to give");
    const std::vector<Row> rows = worker->rows(task);
    m_worker = std::move(worker);

    const NormalsRules rules(m_settings, *m_cloud);
    Buffer<Voxel> voxels = voxelsOf(rows, rules.lattice);
    countNeighbours(voxels, m_settings, rules, task);
    std::size_t madeUp = 0;
    for (Voxel& voxel : voxels) {
      if (voxel.status() == Status::None) ++madeUp;
      if (voxel.status() == Status::None) voxel.setNoNormal(voxel.neighbours());
    }

    const auto result = makeResult(*m_cloud, m_settings, voxels);
    result->source = NormalsSource::Library;
    result->library = "Open3D " + m_worker->version();
    if (!m_settings.keepsPoints) {
      result->gridCorner = m_cloud->origin + gridCorner();
      result->notes.emplace_back(
          "Open3D starts its grid half a voxel below the lowest point, not at zero, so its voxels and their "
          "count differ from the other backends'.");
    }
    if (madeUp > 0) {
      result->notes.push_back(fmt::format(
          "Open3D makes up (0, 0, 1) where there are under 3 neighbours. Shown as having no normal: {}.",
          formatCount(madeUp, "voxel")));
    }
    return result;
  }

private:
  void declineIfUnable(const NormalsSettings& settings) const {
    if (settings.method == Method::Growing || settings.method == Method::MultiScale)
      throw Declined("Open3D has no " + lowerCase(infoOf(settings.method).label) + " method");
    if (m_points.empty()) throw Declined("Open3D cannot work on a cloud that has no finite points");
    const Vec3d size = m_bounds.size();
    if (std::max({size.x, size.y, size.z}) / settings.voxel >= kLastDenseCell)
      throw Declined(
          "this extent is over 16 million voxels across, too many to follow Open3D's grid. Use a larger "
          "voxel or another backend");
  }

  Vec3d gridCorner() const { return m_bounds.min - Vec3d{1, 1, 1} * (m_settings.voxel / 2); }

  Cell cellOf(Vec3d point) const {
    const Vec3d index = (point - gridCorner()) / m_settings.voxel;
    return Vec3d{std::floor(index.x), std::floor(index.y), std::floor(index.z)}.as<std::int32_t>();
  }

  /// Open3D reports neither cells nor point counts nor curvature, and its order is a hash table's.
  Buffer<Voxel> voxelsOf(const std::vector<Row>& rows, const Lattice& lattice) const {
    Buffer<Voxel> voxels(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      voxels[i] = {lattice.toFrame(rows[i].centroid.as<float>()),
                   m_settings.keepsPoints ? 1U : 0U,
                   rows[i].normal.as<float>(),
                   quietNan(),
                   cellOf(rows[i].centroid),
                   0};
    }
    sortByCell(voxels);
    if (m_settings.keepsPoints) return voxels;
    for (const Vec3d& point : m_points) {
      // The mean of points on a cell's very border can round into the next cell, which is then the one found.
      const auto place = static_cast<std::size_t>(firstVoxelFrom(voxels, cellOf(point)) - voxels.data());
      ++voxels[std::min(place, voxels.size() - 1)].points;
    }
    return voxels;
  }

  CloudPtr m_cloud;
  int m_threads;
  std::vector<Vec3d> m_points;
  Box<double> m_bounds;
  NormalsSettings m_settings;
  std::unique_ptr<Worker> m_worker;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareOpen3d(CloudPtr cloud, int threads) {
  return std::make_unique<Open3dRunner>(std::move(cloud), threads);
}

}  // namespace voxelscope
