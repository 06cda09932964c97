#include "core/normals/tiling/tiled_runner.hpp"

#include "core/base/parallel.hpp"
#include "core/normals/adaptive.hpp"
#include "core/normals/tiling/tile_plan.hpp"
#include "core/search/point_tree.hpp"

#include <bit>

namespace voxelscope {
namespace {

/// The k nearest can be at any distance. This covers them on a well-sampled surface, and the rest are found
/// afterwards.
double haloCells(const NormalsSettings& settings) {
  return settings.method == Method::Nearest ? 2 * std::sqrt(settings.neighbours)
                                            : largestRadius(settings) / settings.voxel;
}

Vec3f indexOf(Cell cell) {
  return {indexFromCell(cell.x), indexFromCell(cell.y), indexFromCell(cell.z)};
}

/// A tile's stretch of a row of cells is contiguous in CellOrder, so only the stretches need sorting.
void joinInCellOrder(const std::vector<Buffer<Voxel>>& parts, Buffer<Voxel>& all) {
  struct Stretch {
    Cell first;
    std::span<const Voxel> voxels;
    std::size_t place = 0;
  };
  std::vector<Stretch> stretches;
  for (const Buffer<Voxel>& part : parts) {
    for (auto begin = part.begin(); begin != part.end();) {
      const Cell first = begin->cell;
      const auto end = std::find_if(begin, part.end(), [first](const Voxel& voxel) {
        return voxel.cell.y != first.y || voxel.cell.z != first.z;
      });
      stretches.push_back({first, {std::exchange(begin, end), end}});
    }
  }
  std::ranges::sort(stretches, CellOrder(), &Stretch::first);
  std::size_t count = 0;
  for (Stretch& stretch : stretches) stretch.place = std::exchange(count, count + stretch.voxels.size());
  resizeScratch(all, count);
  parallelForItems(
      stretches.size(),
      [&](std::size_t i) { std::ranges::copy(stretches[i].voxels, &all[stretches[i].place]); }, 1024);
}

/// Fits again, among all centroids, each voxel whose k nearest may lie beyond its tile's halo. Any k points
/// in a box have their k nearest within its diagonal, which clears most voxels a group at a time.
void widenNearest(std::span<Voxel> voxels, const TilePlan& plan, const NormalsSettings& settings,
                  const NormalsRules& rules, const Task& task) {
  const PointTree owner(voxels, settings.voxel);
  const TreeView tree = owner.view();
  const AdaptiveEstimator estimator(settings, rules);
  const std::uint32_t most = estimator.mostNeighbours();
  const std::uint32_t leaves =
      std::min(tree.firstLeaf, std::bit_ceil((most - 1) / TreeView::kLeafPoints + 1));
  const std::size_t groupPoints = leaves * TreeView::kLeafPoints;
  const auto isSure = [&](const Box<float>& box) {
    const float inverse = rules.lattice.inverse();
    const CellRange cells = CellRange::around({box.min * inverse, box.max * inverse}).widened(0);
    const CellRange reach = cells.widened(length(box.size().as<double>()) * inverse);
    return std::ranges::all_of(plan.tiles(), [&](const PlannedTile& tile) {
      return !tile.own.meets(cells) || tile.withHalo.contains(reach);
    });
  };
  const auto check = [&](std::size_t group) {
    task.throwIfCancelled();
    const std::size_t begin = group * groupPoints;
    const std::size_t end = std::min(voxels.size(), begin + groupPoints);
    if (end - begin >= most && isSure(tree.boxes[tree.firstLeaf / leaves + group])) return;
    std::array<Neighbour, kMostNearest> found{};
    for (std::size_t i = begin; i < end; ++i) {
      const std::uint32_t count =
          tree.nearest(tree.points[i].position, most, estimator.squaredCap(), found.data());
      estimator.fitToFound(voxels[tree.points[i].index], found.data(), count,
                           [&](std::uint32_t other) { return voxels[other].centroid; });
    }
  };
  parallelForItems((voxels.size() + groupPoints - 1) / groupPoints, check, 64);
}

class TiledRunner final : public NormalsRunner {
public:
  TiledRunner(PrepareRunner prepareTile, CloudPtr cloud, int threads, std::size_t tilePoints)
      : m_prepareTile(std::move(prepareTile)),
        m_cloud(std::move(cloud)),
        m_threads(threads),
        m_limit(threads),
        m_tilePoints(tilePoints) {}

  Lap run(const NormalsSettings& settings, const Task& task) override {
    m_watch = {};
    m_lap = {};
    m_tiles.clear();
    m_settings = settings;
    const NormalsRules rules(settings, *m_cloud);
    std::optional<TilePlan> plan;
    m_limit.run([&] { plan.emplace(*m_cloud, rules.lattice, haloCells(settings), m_tilePoints, task); });
    endStep("plan");
    std::vector<Buffer<Voxel>> parts;
    for (const PlannedTile& tile : plan.value().tiles()) {
      task.report("Computing tiles",
                  static_cast<double>(parts.size()) / static_cast<double>(plan.value().tiles().size()));
      m_limit.run([&] { parts.push_back(computeTile(plan.value(), tile, {task.stop, {}})); });
    }
    m_limit.run([&] {
      joinInCellOrder(std::exchange(parts, {}), m_voxels);
      endStep("join");
      if (settings.method != Method::Nearest || m_voxels.empty()) return;
      widenNearest(m_voxels, plan.value(), settings, rules, task);
      endStep("widen");
    });
    return m_lap;
  }

  NormalsResultPtr result(const Task&) override {
    const std::shared_ptr<NormalsResult> result = makeResult(*m_cloud, m_settings, m_voxels);
    result->tiles = m_tiles;
    return result;
  }

private:
  /// Each step is a span of the timeline, and adds to the stage of its name.
  void addStep(const std::string& name, double ms) {
    m_lap.trace.push_back(
        {"host", name, SpanKind::Compute, static_cast<int>(m_tiles.size()), m_lap.ms, m_lap.ms + ms});
    m_lap.ms += ms;
    const auto stage = std::ranges::find(m_lap.stages, name, &StageTime::name);
    stage == m_lap.stages.end() ? m_lap.stages.push_back({name, ms}) : void(stage->ms += ms);
  }

  void endStep(const std::string& name) { addStep(name, m_watch.ms() - m_lap.ms); }

  CloudPtr cloudOf(Buffer<Vec3f> points) const {
    // Given centroids get wider sums once there are many, and every tile must choose as the whole would.
    if (m_settings.keepsPoints)
      points.resize(std::max(points.size(), std::min(m_cloud->points.size(), Neighbourhood::kMostNarrow)),
                    {NAN, NAN, NAN});
    const auto cloud = std::make_shared<Cloud>();
    cloud->origin = m_cloud->origin;
    cloud->viewpoint = m_cloud->viewpoint;
    cloud->finitePoints = points.size();
    cloud->points = std::move(points);
    return cloud;
  }

  Buffer<Voxel> computeTile(const TilePlan& plan, const PlannedTile& planned, const Task& task) {
    const auto runner = m_prepareTile(cloudOf(plan.pointsIn(planned.withHalo, task)), m_threads);
    endStep("gather");
    for (const StageTime& stage : runner->run(m_settings, task).stages) addStep(stage.name, stage.ms);
    const NormalsResultPtr result = runner->result(task);
    Buffer<Voxel> own;
    own.reserve(result->voxels.size());
    CloudTile tile;
    for (const Voxel& voxel : result->voxels) {
      const Vec3f index = indexOf(voxel.cell);
      (planned.own.contains(index) ? tile.points : tile.haloPoints) += voxel.points;
      if (!planned.own.contains(index)) continue;
      own.push_back(voxel);
      const Vec3d corner = result->origin + index.as<double>() * m_settings.voxel;
      tile.bounds.add({corner, corner + Vec3d{1, 1, 1} * m_settings.voxel});
    }
    endStep("join");
    if (tile.points > 0) m_tiles.push_back(tile);
    return own;
  }

  PrepareRunner m_prepareTile;
  CloudPtr m_cloud;
  int m_threads;
  ThreadLimit m_limit;
  std::size_t m_tilePoints;

  NormalsSettings m_settings;
  Stopwatch m_watch;
  Lap m_lap;
  Buffer<Voxel> m_voxels;
  std::vector<CloudTile> m_tiles;
};

}  // namespace

std::unique_ptr<NormalsRunner> prepareTiled(PrepareRunner prepareTile, CloudPtr cloud, int threads,
                                            std::size_t tilePoints) {
  return std::make_unique<TiledRunner>(std::move(prepareTile), std::move(cloud), threads, tilePoints);
}

}  // namespace voxelscope
