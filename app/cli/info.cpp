#include "app/cli/command.hpp"
#include "core/report/json.hpp"
#include "core/report/tables.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {

Action defineInfo(CLI::App& command) {
  const auto inputs = std::make_shared<std::vector<std::string>>();
  addInputOption(command, *inputs)->required();
  return [inputs](bool json) {
    const Input input = openInput(*inputs);
    print(json ? infoJson(describeMachine(gpuInfo()), input) : infoText(input));
    printWarnings(input.cloud->warnings);
    return kSuccess;
  };
}

}  // namespace voxelscope::cli
