#include "app/cli/sides.hpp"
#include "core/normals/writer.hpp"
#include "kernels/gpu.hpp"

#include <filesystem>

namespace voxelscope::cli {

Action defineCompare(CLI::App& command) {
  const auto options = std::make_shared<SidesCommand>();
  const auto names = std::make_shared<std::vector<std::string>>();
  command
      .add_option("sides", *names,
                  "A and B. Each is a result file (" + normalsFormatsText() +
                      " with normals), or with --input a backend, truth, stored, a mesh, a .normals file or "
                      "run:COMMAND")
      ->type_name("SIDE")
      ->required();
  addInputOption(command, options->inputs);
  command.add_option("--backend", options->backend, "Side A, where only B is named")->type_name("NAME");
  options->addTo(command);
  command.footer(
      "With --voxel, files whose rows are that grid's voxels match by cell. Others match by nearest "
      "centroid.");
  return [options, names](bool json) {
    if (names->size() != (options->backend ? 1 : 2))
      throw UsageError("name two sides, or one and --backend (see --help)");
    std::vector<NormalsSide> sides;
    if (options->backend) sides.push_back(options->backendSide());
    for (const std::string& name : *names) {
      std::error_code unreadable;
      const bool bareFile = options->inputs.empty() && std::filesystem::is_regular_file(name, unreadable);
      sides.push_back(bareFile ? NormalsSide{Side::Kind::File, name} : parseSide(name, normalsBackends()));
    }
    return options->run(sides, json);
  };
}

}  // namespace voxelscope::cli
