#include "app/cli/command.hpp"
#include "app/cli/reference.hpp"
#include "core/base/leftovers.hpp"
#include "core/base/text.hpp"
#include "core/io/guarded_mapping.hpp"
#include "core/normals/pcl/pcl_worker.hpp"
#include "core/normals/report/json.hpp"
#include "core/report/json_format.hpp"
#include "kernels/lab_backends.hpp"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <csignal>
#include <iostream>
#include <map>

namespace voxelscope::cli {
namespace {

ExitCode fail(ExitCode code, const std::string& message, bool json) {
  std::cerr << "voxelscope-cli: " << printable(message) << '\n';
  if (json) std::cout << errorJson(message);
  return code;
}

ExitCode run(int argc, char** argv, bool json) {
  CLI::App app("Inspects and benchmarks point-cloud pipelines on the GPU and the CPU.", "voxelscope-cli");
  app.set_version_flag("--version", "Voxelscope " + voxelscopeVersion());
  app.require_subcommand(0, 1);
  const CLI::Option* manual = app.add_flag("--man-page")->description("Print the manual page, as roff");
  const CLI::Option* completion =
      app.add_flag("--bash-completion")->description("Print a script that completes commands and flags");

  std::map<const CLI::App*, Action> actions;
  const auto add = [&](const char* name, const char* description, Action (*define)(CLI::App&)) {
    CLI::App* command = app.add_subcommand(name, description);
    actions[command] = define(*command);
    std::vector<CLI::App*> takers = command->get_subcommands({});
    takers.push_back(command);
    for (CLI::App* taker : takers)
      taker->add_flag("--json")->description("Print JSON alone on standard output");
  };
  add("info", "Describe a point cloud, or list the topics and frames of a recording", defineInfo);
  add("normals", "Compute voxel centroids and normals, time them, and compare two backends", defineNormals);
  add("compare", "Compare two sets of normals: files, backends or the truth", defineCompare);
  add("sweep", "Measure error and time over a grid of settings, and suggest one", defineSweep);
  add("register", "Find the motion between two clouds by point-to-plane ICP on their normals",
      defineRegister);
  add("bev", "Pool camera features or a LiDAR sweep into a bird's-eye map", defineBev);
  add("sparse", "Run a sparse convolutional net on voxels, and count and time its layers", defineSparse);
  add("image", "Convert, blur or count an image's pixels, and time the transfers and the kernel",
      defineImage);
  add("lab", "List the exercises in writing CUDA kernels, start one, grade kernels or export a program",
      defineLab);
  add("bench", "Measure every workspace against its baselines and floors, or compare two such reports",
      defineBench);
  add("diagnostics", "Show the GPU, the driver, OpenGL and the libraries' versions", defineDiagnostics);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return kSuccess;
  } catch (const CLI::ParseError& mistake) {
    throw UsageError(std::string(mistake.what()) + " (see --help)");
  }
  if (*manual || *completion) {
    print(*manual ? manPage(app) : bashCompletion(app));
    return kSuccess;
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    throw UsageError("name a command");
  }
  return actions.at(app.get_subcommands().front())(json);
}

}  // namespace
}  // namespace voxelscope::cli

int main(int argc, char** argv) {
  using namespace voxelscope;
  enablePclWorkers(argc, argv);
  enableLabWorkers(argc, argv);
  std::signal(SIGXFSZ, SIG_IGN);  // A quota then fails the write, which says so.
  clearLeftoversOnSignals();
  enableFileMapping();
  // Found by hand, so that a mistake in the other arguments is reported as JSON too.
  const bool json = std::any_of(
      argv + 1, argv + argc, [](std::string_view word) { return word == "--json" || word == "--json=true"; });
  try {
    return cli::run(argc, argv, json);
  } catch (const UsageError& mistake) {
    return cli::fail(cli::kWrongUsage, mistake.what(), json);
  } catch (const std::exception& failure) {
    return cli::fail(cli::kFailure, explain(failure), json);
  }
}
