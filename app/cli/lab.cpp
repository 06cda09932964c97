#include "app/cli/options.hpp"
#include "core/lab/course.hpp"
#include "core/lab/export_program.hpp"
#include "core/lab/grades.hpp"
#include "core/lab/study.hpp"
#include "kernels/gpu.hpp"
#include "kernels/lab_backends.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope::cli {
namespace {

namespace fs = std::filesystem;

struct Options {
  std::string exercise;
  std::string input;
  std::optional<std::string> save;
  bool solution = false;
  bool tuned = false;
  LaunchChoice launch;
  double seconds = kUsualLabSeconds;
  LabPlan plan;
  OutputOptions output;
};

ExitCode list(bool json) {
  const Course course = readCourse();
  std::string text;
  for (const ExercisePtr& exercise : course.exercises)
    text += fmt::format("{:<12} {}\n", exercise->name, exercise->title);
  print(json ? courseJson(course) : text);
  printWarnings(course.refusals);
  return kSuccess;
}

/// A file that is there may be someone's work, so it is never replaced.
ExitCode handOver(const Options& options, const Exercise& exercise, const std::string& source, bool json) {
  if (options.save && fs::exists(*options.save))
    throw Error(*options.save + ": it exists already, and is left as it is");
  if (options.save) saveText(*options.save, source);
  print(json ? sourceJson(exercise, source) : (options.save ? "Saved " + *options.save + "\n" : source));
  return kSuccess;
}

ExitCode start(const Options& options, bool json) {
  const ExercisePtr exercise = findExercise(options.exercise);
  if (options.tuned && exercise->tuned().empty()) throw Error(exercise->name + " has no tuned.cu");
  if (options.tuned) return handOver(options, *exercise, exercise->tuned(), json);
  return handOver(options, *exercise, options.solution ? exercise->solution() : starterWithTask(*exercise),
                  json);
}

ExitCode exportProgram(const Options& options, bool json) {
  options.launch.validate();
  const ExercisePtr exercise = findExercise(options.exercise);
  const std::string source = options.input.empty() ? exercise->solution() : readKernelSource(options.input);
  return handOver(options, *exercise, exportedProgram({exercise, source, options.launch}), json);
}

Machine machineFor(const Options& options) {
  // Looking for a GPU takes longer than a simulation.
  return options.plan.backend == kSimulatorBackend ? describeMachine({"it was not looked for"})
                                                   : options.output.machine();
}

ExitCode gradeFolder(const Options& options, const ExercisePtr& exercise, bool json) {
  if (options.output.savesStudy()) throw UsageError("--save-study takes one kernel, and not a folder");
  const std::vector<std::string> paths = kernelFilesUnder(options.input);
  options.output.check(paths);
  const Machine machine = machineFor(options);
  // What fails with no kernel at all is the machine's fault or the exercise's, and no file's.
  LabReport blank{{machine}, {exercise, {}, options.launch, options.seconds}};
  answerLab(blank, {options.plan.backend, false});
  std::vector<Grade> grades;
  std::set<std::string> notes;
  for (const std::string& path : paths) {
    Grade& grade = grades.emplace_back(Grade{fs::path(path).lexically_relative(options.input).string()});
    LabReport report{{machine}, {exercise, {}, options.launch, options.seconds}, path};
    grade.refusal = refusalOf([&] {
      report.job.source = readKernelSource(path);
      answerLab(report, {options.plan.backend, false});
    });
    if (!grade.refusal.empty()) continue;
    grade.findings = report.findings();
    notes.insert(report.notes.begin(), report.notes.end());
  }
  const auto passed = static_cast<std::size_t>(std::ranges::count_if(grades, &Grade::passed));
  const std::string summary = fmt::format("{} of {} passed.", passed, formatCount(grades.size(), "file"));
  const Table table = gradesTable(grades);
  options.output.save({}, {exercise->title, {summary}, {}, {{"", table}}, {}});
  const std::vector<std::string> warnings(notes.begin(), notes.end());
  print(json ? gradesJson(*exercise, grades, machine, warnings) : csvText(table));
  printWarnings(warnings);
  return passed == grades.size() ? kSuccess : kGateFailed;
}

ExitCode check(const Options& options, bool json) {
  options.launch.validate();
  const ExercisePtr exercise = findExercise(options.exercise);
  if (fs::is_directory(options.input)) return gradeFolder(options, exercise, json);
  options.output.check({options.input});
  LabReport report{{machineFor(options)},
                   {exercise, readKernelSource(options.input), options.launch, options.seconds},
                   options.input};
  answerLab(report, options.plan);
  options.output.save([&](const std::string& path) { saveLabStudy(report, path); }, pageOf(report));
  print(json ? labJson(report) : labText(report));
  printWarnings(report.warnings());
  return report.passed() ? kSuccess : kGateFailed;
}

void addLaunchOptions(CLI::App& command, LaunchChoice& launch) {
  const auto add = [&](const std::string& name, std::optional<Dim3>& size, const char* help) {
    command
        .add_option_function<std::string>(
            "--" + name, [&size, name](const std::string& text) { size = parseDim3(text, "--" + name); },
            help)
        ->type_name("X[,Y[,Z]]")
        ->group("Launch");
  };
  add("block", launch.block, "Threads in a block; by default the file's #pragma lab, or the exercise's");
  add("grid", launch.grid, "Blocks in the grid; by default as many as cover the input");
  command.add_option("--shared", launch.sharedBytes, "Bytes of extern __shared__ memory")
      ->type_name("BYTES")
      ->group("Launch");
}

}  // namespace

Action defineLab(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  const auto add = [&](const char* name, const char* description) {
    CLI::App* inner = command.add_subcommand(name, description);
    inner->add_option("exercise", options->exercise, "Its name, or its folder")
        ->type_name("EXERCISE")
        ->required();
    return inner;
  };
  const auto addSave = [&](CLI::App* inner) {
    inner->add_option("-o,--save", options->save, "Save it as a new file, in place of printing it")
        ->type_name("OUT.cu");
  };
  command.require_subcommand(1);
  const CLI::App* listing = command.add_subcommand("list", "List the exercises");

  CLI::App* starting = add("start", "Print an exercise's task and starter code");
  starting->add_flag("--solution", options->solution, "Its solution instead");
  starting->add_flag("--tuned", options->tuned, "Its tuned kernel instead")->excludes("--solution");
  addSave(starting);

  CLI::App* checking =
      add("check", "Grade a kernel, or a folder of them into a CSV; exits with 3 if any fails");
  checking->add_option("file", options->input, "A .cu file, or a folder")->type_name("FILE")->required();
  checking
      ->add_option("--backend", options->plan.backend,
                   "simulator or cuda; by default both, as far as they are available")
      ->type_name("NAME");
  addTimeLimit(*checking, options->seconds, "For each backend");
  addLaunchOptions(*checking, options->launch);
  addGpuOption(*checking);
  options->output.addTo(*checking, false);

  CLI::App* exporting = add("export", "Print a kernel as a whole program, which nvcc builds");
  exporting->add_option("file", options->input, "A .cu file; by default the solution")->type_name("FILE");
  addLaunchOptions(*exporting, options->launch);
  addSave(exporting);

  return [=](bool json) {
    if (listing->parsed()) return list(json);
    if (starting->parsed()) return start(*options, json);
    return checking->parsed() ? check(*options, json) : exportProgram(*options, json);
  };
}

}  // namespace voxelscope::cli
