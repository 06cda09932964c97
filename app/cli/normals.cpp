#include "app/cli/command.hpp"
#include "core/base/parallel.hpp"
#include "core/io/normals_writer.hpp"
#include "core/report/json.hpp"
#include "core/report/tables.hpp"
#include "kernels/gpu.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace voxelscope::cli {
namespace {

struct Options {
  std::vector<std::string> inputs;
  std::array<std::optional<double>, kNormalsParameters.size()> parameters;
  std::optional<std::string> backend;
  std::optional<std::string> against;
  std::optional<std::string> savePath;
  Repetition repetition;
  int threads = availableThreads();

  std::optional<double> given(const NormalsParameter& parameter) const {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (kNormalsParameters[i].key == parameter.key) return parameters[i];
    }
    return std::nullopt;
  }
};

NormalsSettings chooseSettings(const Options& options, const Input& input) {
  const auto voxel = options.given(kVoxelParameter);
  const auto radius = options.given(kRadiusParameter);
  if (voxel && radius) return {*voxel, *radius};
  if (voxel) return settingsForVoxel(*voxel);
  return radius ? settingsForRadius(*radius) : suggestSettings(input.survey.spacing);
}

/// Everything that can be refused before any work is done.
std::vector<NormalsBackend> checkOptions(const Options& options) {
  for (const NormalsParameter& parameter : kNormalsParameters) {
    if (const auto value = options.given(parameter)) parameter.validate(*value);
  }
  if (options.savePath) {
    checkNormalsPath(*options.savePath);
    for (const std::string& input : options.inputs) {
      std::error_code missing;
      if (std::filesystem::equivalent(input, *options.savePath, missing))
        throw UsageError(input + ": --save-normals would overwrite this input");
    }
  }
  const NormalsBackends& all = normalsBackends();
  std::vector<NormalsBackend> chosen{options.backend ? all.require(*options.backend) : all.fastest()};
  if (options.against) chosen.push_back(all.require(*options.against));
  return chosen;
}

ExitCode runNormals(const Options& options, bool json) {
  const std::vector<NormalsBackend> backends = checkOptions(options);
  const bool onGpu = std::any_of(backends.begin(), backends.end(), [](const NormalsBackend& b) {
    return b.processor == NormalsBackend::Processor::Gpu;
  });
  const Input input = openInput(
      options.inputs, {.memory = onGpu ? fastestHostMemory() : std::pmr::new_delete_resource(), .task = {}});
  NormalsReport report{describeMachine(gpuInfo()), input, chooseSettings(options, input)};

  for (const NormalsBackend& backend : backends) {
    try {
      BackendSession session(backend, input.cloud, options.threads);
      NormalsRun run = session.compute(report.settings, {});
      run.timings = session.time(report.settings, options.repetition, {});
      report.runs.push_back(std::move(run));
    } catch (const std::exception& failure) {
      const Refusal refusal{backend.name, explain(failure)};
      // Without side A there is nothing to report. Without side B, A's answer is still worth having.
      if (report.runs.empty()) throw Error(input.cloud->name() + ": " + refusal.sentence());
      report.refusals.push_back(refusal);
    }
  }
  if (report.runs.size() == 2)
    report.comparison =
        std::make_shared<Comparison>(compareNormals(*report.runs[0].result, *report.runs[1].result));
  if (options.savePath) saveNormals(*report.runs.front().result, *options.savePath);

  print(json ? normalsJson(report) : normalsText(report));
  printWarnings(report.warnings());
  return report.refusals.empty() ? kSuccess : kFailure;
}

}  // namespace

Action defineNormals(CLI::App& command) {
  const auto options = std::make_shared<Options>();
  addInputOption(command, options->inputs);
  for (std::size_t i = 0; i < kNormalsParameters.size(); ++i) {
    const NormalsParameter& parameter = kNormalsParameters[i];
    command.add_option(std::string(parameter.flag), options->parameters[i], std::string(parameter.help))
        ->type_name(std::string(parameter.unit));
  }
  command
      .add_option("--backend", options->backend,
                  "cuda, cuda-basic, cpu, pcl-omp, pcl or reference; by default the fastest available")
      ->type_name("NAME");
  command.add_option("--against", options->against, "A second backend, to compare with the first")
      ->type_name("NAME");
  command
      .add_option("--save-normals", options->savePath,
                  "Save the first backend's result as .pcd, .ply or .csv")
      ->type_name("FILE");
  command
      .add_option("--warmup", options->repetition.warmup,
                  fmt::format("Untimed runs before each pass; by default up to {}", Repetition::kWarmups))
      ->check(CLI::Range(0, 1'000'000));
  command
      .add_option("--iterations", options->repetition.iterations,
                  fmt::format("Timed runs in each pass; by default {} to {}, as fit in a second",
                              Repetition::kFewestIterations, Repetition::kMostIterations))
      ->check(CLI::Range(1, 1'000'000));
  command.add_option("--threads", options->threads, "Threads for cpu and pcl-omp; by default all")
      ->check(CLI::Range(1, 256));
  command.footer(
      "With one of --voxel and --normal-radius, the radius is three voxels. With neither, both are suggested "
      "from the point spacing.");
  return [options](bool json) { return runNormals(*options, json); };
}

}  // namespace voxelscope::cli
