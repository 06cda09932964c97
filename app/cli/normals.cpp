#include "app/cli/sides.hpp"
#include "kernels/gpu.hpp"

namespace voxelscope::cli {

Action defineNormals(CLI::App& command) {
  const auto options = std::make_shared<SidesCommand>();
  const auto against = std::make_shared<std::optional<std::string>>();
  addInputOption(command, options->inputs)->required();
  addBackendOption(command, options->backend);
  command.add_option("--against", *against, "Side B: a backend, truth, stored, or a result file")
      ->type_name("SIDE");
  options->addTo(command);
  command.footer(
      "With one of --voxel and --normal-radius, the radius is three voxels. With neither, both are suggested "
      "from the point spacing.");
  return [options, against](bool json) {
    std::vector<Side> sides{options->backendSide()};
    if (const auto& name = *against) sides.push_back(parseSide(*name, normalsBackends()));
    return options->run(sides, json);
  };
}

}  // namespace voxelscope::cli
