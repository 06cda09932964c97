#include "core/suite/diagnostics.hpp"

#include "app/cli/options.hpp"
#include "core/base/resources.hpp"
#include "core/base/run_program.hpp"
#include "core/base/text.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {
namespace {

/// The window answers, since this program loads neither Qt nor OpenGL.
std::vector<Fact> askTheWindow() {
  const auto end = runToEnd({programFolder() / "voxelscope", "--graphics"}, {}, {std::chrono::seconds(10)});
  if (!end) return {{"OpenGL", "not tried, since the window is not installed"}};
  if (!end->succeeded) return {{"OpenGL", "the window did not start: " + onOneLine(end->output)}};
  return factsIn(end->output, {"Qt", "VTK", "OpenGL"});
}

}  // namespace

Action defineDiagnostics(CLI::App& command) {
  addGpuOption(command);
  return [](bool json) {
    const Machine machine = describeMachine(gpuInfo());
    std::vector<Fact> facts = diagnose(machine, {});
    std::ranges::move(askTheWindow(), std::back_inserter(facts));
    print(json ? factsJson(machine, facts) : factsText(facts));
    return kSuccess;
  };
}

}  // namespace voxelscope::cli
