#include "app/cli/sides.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {

Action defineNormals(CLI::App& command) {
  const auto options = std::make_shared<SidesCommand>();
  const auto against = std::make_shared<std::optional<std::string>>();
  addInputOption(command, options->inputs)->required();
  addBackendOption(command, options->backend, normalsBackends().names());
  CLI::Option* sideB =
      command.add_option("--against", *against, "Side B: a backend, truth, stored, or a result file")
          ->type_name("SIDE");
  const CLI::Option* sequence =
      command.add_flag("--sequence")
          ->description(
              "Take the inputs, or the files of a folder, one after another, and time each new frame")
          ->excludes(sideB);
  options->addTo(command);
  command.footer(
      "With one of --voxel and --normal-radius, the radius is three voxels. With neither, both are suggested "
      "from the point spacing.");
  return [options, against, sequence](bool json) {
    if (*sequence) return options->runSequence(json);
    std::vector<NormalsSide> sides{options->backendSide()};
    if (const auto& name = *against) sides.push_back(parseSide(*name, normalsBackends()));
    return options->run(sides, json);
  };
}

}  // namespace voxelscope::cli
