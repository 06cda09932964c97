#include "app/cli/sides.hpp"
#include "core/base/text.hpp"
#include "core/normals/save/point_formats.hpp"
#include "core/normals/save/save_points.hpp"
#include "kernels/gpu.hpp"

#include <filesystem>

namespace voxelscope::cli {
namespace {

bool isPointExtension(const std::string& extension) {
  return std::ranges::count(pointFormats(), lowerCase(extension), &PointFormat::extension) > 0;
}

}  // namespace

Action defineNormals(CLI::App& command) {
  const auto options = std::make_shared<SidesCommand>();
  const auto against = std::make_shared<std::optional<std::string>>();
  addInputOption(command, options->inputs)->required();
  addBackendOption(command, options->backend, normalsBackends().names());
  CLI::Option* sideB =
      command
          .add_option("--against", *against,
                      "Side B: a backend, truth, stored, a result file, a mesh or a .normals file")
          ->type_name("SIDE");
  const CLI::Option* sequence =
      command.add_flag("--sequence")
          ->description(
              "Take the inputs, or the files of a folder, one after another, and time each new frame")
          ->excludes(sideB);
  options->addTo(command);
  const auto format = std::make_shared<std::string>();
  command
      .add_option("--save-format", *format,
                  "With a folder as the input, --save-points names a folder too, and this the format; by "
                  "default each file's own")
      ->type_name("EXT")
      ->needs("--save-points")
      ->group("Output");
  command.footer(
      "With one of --voxel and --normal-radius, the radius is three voxels. With neither, both are suggested "
      "from the spacing and the noise.");
  return [options, against, sequence, format](bool json) {
    const auto isFolder = [](const std::string& path) {
      std::error_code missing;
      return path.ends_with('/') || std::filesystem::is_directory(path, missing);
    };
    const auto& target = options->pointsPath;
    if (target && (*sequence || !format->empty() || isFolder(*target) ||
                   std::ranges::any_of(options->inputs, isFolder))) {
      if (*against) throw UsageError("a folder is saved with no side B; leave out --against");
      if (isPointExtension(std::filesystem::path(*target).extension()) && !isFolder(*target))
        throw UsageError(*target +
                         ": each file is saved on its own, so name a folder, and choose with --save-format");
      const std::string extension =
          format->empty() || format->starts_with('.') ? lowerCase(*format) : "." + lowerCase(*format);
      if (!extension.empty() && !isPointExtension(extension))
        throw UsageError("--save-format takes " + pointExtensionsText());
      return options->runFolder(extension, json);
    }
    if (*sequence) return options->runSequence(json);
    std::vector<NormalsSide> sides{options->backendSide()};
    if (const auto& name = *against) sides.push_back(parseSide(*name, normalsBackends()));
    return options->run(sides, json);
  };
}

}  // namespace voxelscope::cli
