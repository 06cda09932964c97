#include "core/bev/traits.hpp"

#include "core/base/text.hpp"
#include "core/bev/map_file.hpp"
#include "core/bev/placing.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/read_input.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

void warn(BevReport& report, const std::string& warning) {
  std::vector<std::string>& warnings = report.frame.warnings;
  if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

BevMapPtr readMap(BevReport& report, const std::string& name) {
  const std::string path = fileForFrame(name, *report.input.rig);
  const BevSettings& settings = report.frame.job.settings;
  const TensorPtr features = report.files.get(
      path, "map",
      [&](auto& warnings) { return readMapTensor(path, warnings, report.files, report.frame.job.levels()); },
      report.frame.warnings);
  BevMapPtr map;
  namingInput(path, [&] { map = std::make_shared<const BevMap>(finishedMap(*features, settings)); });
  if (!settings.extent.empty()) return map;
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

void attempt(BevReport& report, const std::function<void()>& work) {
  if (const std::string refusal = refusalOf(work); !refusal.empty()) report.otherRefusals.push_back(refusal);
}

/// The text is kept as a tensor of its bytes, so that a study has it where the file is gone.
BoxSet readBoxes(BevReport& report, const std::string& name) {
  BoxSet set{fileForFrame(name, *report.input.rig)};
  namingInput(set.path, [&] {
    const auto read = [&](std::vector<std::string>&) {
      const MappedFile file(set.path);
      if (file.bytes().size() > kLongestBoxFile)
        throw Error("it is over the limit of " + formatBytes(kLongestBoxFile));
      return Tensor{{file.bytes().size()}, {file.bytes().begin(), file.bytes().end()}};
    };
    const TensorPtr bytes = report.files.get(set.path, "boxes", read, report.frame.warnings);
    std::string text;
    for (const float byte : bytes->values) text.push_back(static_cast<char>(std::lround(byte)));
    set.boxes = parseBoxes(text, *report.frame.job.rig, report.input.rig->lidarToEgo);
  });
  countContents(set.boxes, report.frame.job.rig->sweep.get(), report.map(0).get());
  return set;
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
  report.frame = prepareFrame(report.nudged(), report.request.settings, report.request.sources, how.task,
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
  if (!other.empty())
    report.fusionRefusal = refusalOf(
        [&] { report.stacked = other == kFuseLidar ? pillars(report, how) : readMap(report, other); });
  report.fuse();
  for (const std::string& name : report.request.boxes)
    attempt(report, [&] { report.boxes.push_back(readBoxes(report, name)); });
}

void BevTraits::finish(Report& report, const How& how) {
  BevOutcome& a = report.sides[0];
  if (report.soakFrames > 0 && report.timings(0) != nullptr)
    a.refusal = refusalOf([&] { a.run.value().soak = soak(report, how); });
  const BevRequest& request = report.request;
  Repetition brief = Repetition::brief(how.repetition.redraws);
  brief.answerAlone = how.repetition.answerAlone;
  if (!request.sources.head.empty() && report.map(0))
    attempt(report, [&] {
      report.head = runHead(*report.map(0), request.settings.axes, request.sources, brief, how.task);
    });
  if (report.checksAlignment != Report::Check::No)
    attempt(report, [&] {
      const BevInput& input = report.input;
      const auto drive = report.checksAlignment == Report::Check::Drive
                             ? driveOfRig(input.rig->name, input.overrides, how.task)
                             : nullptr;
      report.alignments = checkAlignment(input, request.nudges, drive.get(), how.task);
    });
  if (brief.answerAlone) return;
  timePreparation(report.frame, brief, how.task);
  report.diagnose(how.task);
}

}  // namespace voxelscope
