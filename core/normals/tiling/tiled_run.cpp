#include "core/normals/tiling/tiled_run.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/adaptive.hpp"
#include "core/normals/tiling/tile_joiner.hpp"

#include <bit>
#include <deque>
#include <future>

namespace voxelscope {
namespace {

/// The k nearest can be at any distance. This covers them on a well-sampled surface, and the rest are found
/// afterwards.
double haloCells(const NormalsSettings& settings) {
  return settings.method == Method::Nearest ? 2 * std::sqrt(settings.neighbours)
                                            : largestRadius(settings) / settings.voxel;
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

/// Each step is a span of the timeline, and adds to the stage of its name.
class StepLog {
public:
  double now() const { return m_watch.ms(); }

  void onHost(const std::string& name, std::size_t tile, const std::function<void()>& work) {
    const double start = now();
    work();
    add({"host", name, SpanKind::Compute, static_cast<int>(tile), start, now()});
  }

  /// A lap with a trace of its own ran on the worker's stream.
  void addLap(const Lap& lap, std::size_t worker, std::size_t tile, double start) {
    for (const Span& span : lap.trace)
      add({"stream " + std::to_string(worker + 1), span.name, span.kind, static_cast<int>(tile),
           start + span.startMs, start + span.endMs});
    if (!lap.trace.empty()) return;
    for (const StageTime& stage : lap.stages) {
      add({"host", stage.name, SpanKind::Compute, static_cast<int>(tile), start, start + stage.ms});
      start += stage.ms;
    }
  }

  Lap finish() {
    m_lap.ms = endMs(m_lap.trace);
    return std::move(m_lap);
  }

private:
  void add(const Span& span) {
    m_lap.trace.push_back(span);
    auto stage = std::ranges::find(m_lap.stages, span.name, &StageTime::name);
    if (stage == m_lap.stages.end()) stage = m_lap.stages.insert(stage, {span.name, 0});
    stage->ms += span.endMs - span.startMs;
  }

  Stopwatch m_watch;
  Lap m_lap;
};

struct ComputedTile {
  double startMs;
  TileWorker::Outcome outcome;
};

}  // namespace

Lap TiledRun::run(const NormalsSettings& settings, std::size_t tilePoints,
                  std::span<TileWorker* const> workers, const Task& task) {
  if (settings.method == Method::Auto)
    throw Declined(
        "this cloud needs tiles, and the method auto reads the noise from all of it at once. Use a filter or "
        "another method");
  StepLog log;
  NormalsResult& result = m_results.next([] { return NormalsResult(); });
  std::vector<CloudTile> tiles;
  const NormalsRules rules(settings, *m_cloud);
  const Task quiet{task.stop, {}};
  std::optional<TilePlan> plan;
  log.onHost("plan", 0,
             [&] { plan.emplace(*m_cloud, rules.lattice, haloCells(settings), tilePoints, task); });
  const std::vector<PlannedTile>& planned = plan.value().tiles();

  TileJoiner joiner(Lattice::frameOrigin(settings.voxel, m_cloud->origin), settings.voxel);
  std::size_t done = 0;
  // Destroying one waits for its thread, so an exception leaves none running.
  std::deque<std::future<ComputedTile>> running;
  const auto collect = [&] {
    const std::size_t tile = done++;
    const ComputedTile computed = running.front().get();
    running.pop_front();
    log.addLap(computed.outcome.lap, tile % workers.size(), tile, computed.startMs);
    log.onHost("join", tile, [&] {
      const CloudTile facts = joiner.add(computed.outcome.voxels, planned[tile].own);
      if (facts.points > 0) tiles.push_back(facts);
    });
  };
  for (std::size_t tile = 0; tile < planned.size(); ++tile) {
    if (running.size() == workers.size()) collect();
    task.report("Computing tiles", static_cast<double>(done) / static_cast<double>(planned.size()));
    TileWorker* worker = workers[tile % workers.size()];
    log.onHost("gather", tile, [&] { plan.value().gather(planned[tile].withHalo, worker->points, quiet); });
    running.push_back(
        std::async(workers.size() > 1 ? std::launch::async : std::launch::deferred, [&, worker] {
          return ComputedTile{log.now(), worker->compute(settings, rules, quiet)};
        }));
  }
  while (!running.empty()) collect();

  log.onHost("join", planned.size(), [&] { joiner.finish(result.voxels); });
  if (settings.method == Method::Nearest && !result.voxels.empty())
    log.onHost("widen", planned.size(),
               [&] { widenNearest(result.voxels, plan.value(), settings, rules, task); });
  log.onHost("join", planned.size(),
             [&] { completeResult(result, *m_cloud, settings, tallyVoxels(result.voxels)); });
  result.tiles = std::move(tiles);
  return log.finish();
}

}  // namespace voxelscope
