#include "core/lab/study.hpp"

#include "core/study/archive_file.hpp"
#include "core/study/common_schema.hpp"

// What a study of the lab holds. See common_schema.hpp.
namespace voxelscope {

constexpr Finding::Kind lastOf(Finding::Kind) {
  return Finding::Kind::Slow;
}

template <class Io>
void describe(Io& io, Dim3& size) {
  io("x", size.x);
  io("y", size.y);
  io("z", size.z);
  if constexpr (Io::kReads) io.require(size.x > 0 && size.y > 0 && size.z > 0, "a launch");
}

template <class Io>
void describe(Io& io, LaunchChoice& choice) {
  io("block", choice.block);
  io("grid", choice.grid);
  io("items", choice.items);
  io("shared", choice.sharedBytes);
  if constexpr (Io::kReads) choice.validate();
}

template <class Io>
void describe(Io& io, Finding& finding) {
  io("kind", finding.kind);
  io("line", finding.line);
  io("message", finding.message);
  io("other_line", finding.otherLine);
  io("size", finding.size);
  io("threads", finding.threads);
  io("other_threads", finding.otherThreads);
}

template <class Io>
void describe(Io& io, LineCounts& counts) {
  io("line", counts.line);
  io("turns", counts.turns);
  io("active_lanes", counts.activeLanes);
  io("requests", counts.requests);
  io("load_sectors", counts.loadSectors);
  io("store_sectors", counts.storeSectors);
  io("asked_bytes", counts.askedBytes);
  io("loaded_bytes", counts.loadedBytes);
  io("shared_requests", counts.sharedRequests);
  io("bank_conflicts", counts.bankConflicts);
}

template <class Io>
void describe(Io& io, Trial& trial) {
  io("grid", trial.launch.grid);
  io("block", trial.launch.block);
  io("shared", trial.launch.sharedBytes);
  io("values", trial.values);
  io("expected", trial.expected);
  io("complete", trial.complete);
  io("lines", trial.lines);
  io("requests", trial.requests);
  io("writers", trial.writers);
  if constexpr (Io::kReads) LaunchChoice{trial.launch.block}.validate();
}

template <class Io>
void describe(Io& io, KernelCheck& check) {
  io("backend", check.backend);
  io("findings", check.findings);
  io("trials", check.trials);
  io("printed", check.printed);
}

template <class Io>
void describe(Io& io, RunRecord& run) {
  describeRun(io, run);
  io("timings", run.timings);
}

template <class Io>
void describe(Io& io, Exercise& exercise) {
  std::vector<std::array<std::string, 2>> files;
  for (const auto& [name, text] : exercise.files) files.push_back({name, text});
  io("name", exercise.name);
  io("files", files);
  if constexpr (Io::kReads) {
    ExerciseFiles read;
    for (const auto& [name, text] : files) read[name] = text;
    exercise = parseExercise(exercise.name, std::move(read));
  }
}

namespace {

bool fitsExercise(const Trial& trial, const Exercise& exercise, const ProblemSize& size) {
  const std::size_t count = exercise.arguments.size();
  if (trial.values.size() != count || trial.expected.size() != count ||
      (!trial.writers.empty() && trial.writers.size() != count))
    return false;
  for (std::size_t i = 0; i < count; ++i) {
    const KernelArgument& argument = exercise.arguments[i];
    const std::size_t elements = argument.elements(size);
    if (trial.values[i].size() != elements * argument.type.bytes()) return false;
    if (argument.role != KernelArgument::Role::Output) continue;
    if (trial.expected[i].size() != trial.values[i].size()) return false;
    if (!trial.writers.empty() && trial.writers[i].size() != elements) return false;
  }
  constexpr std::uint32_t kWidestAccess = 32;
  return std::ranges::all_of(trial.requests, [&](const WarpRequest& request) {
    return request.argument < count && request.bytes <= kWidestAccess;
  });
}

}  // namespace

template <class Io>
void describe(Io& io, LabReport& report) {
  io("machine", report.machine);
  io("exercise", report.job.exercise);
  io("source", report.job.source);
  io("launch", report.job.launch);
  io("seconds", report.job.seconds);
  io("file", report.file);
  io("checks", report.checks);
  io("notes", report.notes);
  io("sides", report.sides);
  io("failure", report.inputRefusal);
  if constexpr (Io::kReads) {
    const Exercise& exercise = *report.job.exercise;
    for (const KernelCheck& check : report.checks) {
      io.require(check.trials.size() <= exercise.sizes.size(), "the number of sizes");
      for (std::size_t i = 0; i < check.trials.size(); ++i)
        io.require(fitsExercise(check.trials[i], exercise, exercise.sizes[i]), "a kernel's array");
    }
  }
}

void saveLabStudy(const LabReport& report, const std::string& path, const Task& task) {
  archive::save(report, kLabWorkspace, path, task);
}

LabReport loadLabStudy(const std::string& path, const Task& task) {
  return archive::load<LabReport>(kLabWorkspace, path, task);
}

}  // namespace voxelscope
