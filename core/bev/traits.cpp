#include "core/bev/traits.hpp"

#include "core/bev/map_file.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

void warn(BevReport& report, const std::string& warning) {
  std::vector<std::string>& warnings = report.frame.warnings;
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

BevMapPtr readMap(BevReport& report, const std::string& path) {
  const TensorPtr features = report.files.get(
      path, "map", [&](auto& warnings) { return readMapTensor(path, warnings, report.files); },
      report.frame.warnings);
  const BevSettings& settings = report.frame.job.settings;
  auto map = std::make_shared<const BevMap>(finishedMap(*features, settings));
  if (const BevGrid& grid = map->grid; grid.rows != grid.columns) {
    warn(report,
         fmt::format(
             "{}: its {} x {} cells are not a square, and the file does not say where they lie. They are "
             "placed around the LiDAR, {:.6g} m each; the cell size sets that.",
             path, grid.columns, grid.rows, grid.cell));
  } else if (grid.columns != settings.grid().columns) {
    warn(report,
         fmt::format("{0}: its {1} x {1} cells are not the grid's {2} x {2}. The file has no scale, so it "
                     "is stretched to span the range, at {3:.6g} m a cell.",
                     path, grid.columns, settings.grid().columns, grid.cell));
  }
  return map;
}

BevMapPtr pillars(BevReport& report, const BevTraits::How& how) {
  BevSettings settings = report.request.settings;
  settings.method = BevMethod::Lidar;
  const BevFrame frame = prepareFrame(report.input.rig, settings);
  for (const std::string& warning : frame.warnings) warn(report, warning);
  const BevBackend* ofA = how.backends.find(report.sides[0].side.name);
  const bool hasPillars = ofA != nullptr && ofA->has(BevMethod::Lidar);
  return BevHarness(hasPillars ? *ofA : how.backends.fastest(), how.threads).compute(frame.job, how.task).map;
}

/// The other sides' runners are gone by now, so the memory in use is this one's alone. A frame that a redraw
/// overlapped is run again.
Soak soak(const BevReport& report, const BevTraits::How& how) {
  constexpr std::size_t kFramesPerReport = 50;
  const std::size_t frames = report.soakFrames;
  const RedrawWatch* redraws = how.repetition.redraws;
  BevHarness harness(how.backends.require(report.sides[0].side.name), how.threads);
  harness.compute(report.job(0), how.task);
  // Sized first, so that the record does not count as growth.
  Soak record{std::vector<double>(frames), std::vector<std::size_t>(frames)};
  for (std::size_t frame = 0; frame < frames; ++frame) {
    if (frame % kFramesPerReport == 0)
      how.task.report("Soaking " + harness.backend(),
                      static_cast<double>(frame) / static_cast<double>(frames));
    for (bool disturbed = true; disturbed;) {
      const std::uint64_t mark = redraws != nullptr ? redraws->waitForRest(how.task) : 0;
      record.latenciesMs[frame] = harness.runner().run(how.task).ms;
      disturbed = redraws != nullptr && !redraws->quietSince(mark);
    }
    record.memoryBytes[frame] = harness.runner().memoryInUse();
  }
  return record;
}

}  // namespace

Lap BevTraits::compute(Runner& runner, const Job&, Run& run, const Task& task) {
  Lap lap = runner.run(task);
  run.map = runner.result();
  return lap;
}

Timings BevTraits::time(Runner& runner, const Job&, Run& run, const PassTimer& timer) {
  bool hasTable = false;
  const auto table = [&] {
    const Stopwatch watch;
    hasTable = runner.buildTable(timer.task());
    return Lap{watch.ms(), {}};
  };
  // Building it hundreds of times would only hold up the figures that matter.
  const Repetition few{.warmup = 0,
                       .budgetMs = timer.repetition().budgetMs / 4,
                       .redraws = timer.repetition().redraws,
                       .fewest = 1};
  const Statistics tableMs = repeat(table, few, "Timing the table", timer.task()).ms;
  if (hasTable) run.tableMs = tableMs;
  Timings timings = timer.timings([&] { return runner.run(timer.task()); });
  if (runner.poolMs()) run.poolMs = timer.times([&] { return runner.poolMs().value_or(NAN); });
  return timings;
}

Traffic BevTraits::traffic(const Job& job, const Run& run) {
  return {static_cast<double>(job.inputs()[0].size_bytes() + job.inputs()[1].size_bytes()),
          static_cast<double>(run.map->features.values.size() * sizeof(float))};
}

void BevTraits::prepare(Report& report, const How& how) {
  const std::shared_ptr<const BevFrame> earlier = std::move(report.earlierFrame);
  if (!report.computed()) return;
  report.frame = prepareFrame(report.frame.job.rig, report.request.settings, report.request.sources, how.task,
                              earlier.get(), &report.files);
}

BevRun BevTraits::read(Report& report, std::size_t side, const How&) {
  const std::string& path = report.sides[side].side.name;
  // Not within the braces: GCC 12 destroys a base twice if a later initialiser throws.
  const BevMapPtr map = readMap(report, path);
  return {{path}, map};
}

void BevTraits::followA(Report& report, const How& how) {
  const std::string& other = report.request.fuseWith;
  if (other.empty()) return;
  report.fusionRefusal = refusalOf(
      [&] { report.stacked = other == kFuseLidar ? pillars(report, how) : readMap(report, other); });
  report.fuse();
}

void BevTraits::finish(Report& report, const How& how) {
  BevOutcome& a = report.sides[0];
  if (report.soakFrames > 0 && report.timings(0) != nullptr)
    a.refusal = refusalOf([&] { a.run.value().soak = soak(report, how); });
  if (!how.repetition.answerAlone)
    timePreparation(report.frame, Repetition::brief(how.repetition.redraws), how.task);
}

}  // namespace voxelscope
