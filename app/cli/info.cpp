#include "app/cli/import_options.hpp"
#include "core/normals/report/json.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {

Action defineInfo(CLI::App& command) {
  const auto inputs = std::make_shared<std::vector<std::string>>();
  addInputOption(command, *inputs)->required();
  const auto import = std::make_shared<ImportChoices>();
  addImportOptions(command, *import);
  return [inputs, import](bool json) {
    settleFrames(*import, false);
    const InputInfo info = openInfo(*inputs, *import);
    print(json ? infoJson(describeMachine(gpuInfo()), info) : infoText(info));
    printWarnings(info.warnings);
    return kSuccess;
  };
}

}  // namespace voxelscope::cli
