#include "app/cli/sides.hpp"
#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/recording/bag_folder.hpp"
#include "core/normals/report/json.hpp"
#include "core/normals/report/tables.hpp"
#include "core/normals/save/point_formats.hpp"
#include "core/normals/save/save_points.hpp"
#include "kernels/gpu.hpp"

#include <filesystem>

namespace voxelscope::cli {
namespace {

bool isPointExtension(const std::string& extension) {
  return std::ranges::count(pointFormats(), lowerCase(extension), &PointFormat::extension) > 0;
}

bool namesFolder(const std::string& path) {
  return path.ends_with('/') || isFolder(path);
}

/// A recording stands for its first frame, unless the output is a folder.
bool savesEachFrame(const SidesCommand& options, bool asked) {
  const ImportChoices& import = options.import;
  const bool oneCloud = import.frame || import.accumulate || (!import.poses.empty() && !asked);
  const auto isFolderOfFiles = [](const std::string& input) {
    return namesFolder(input) && !isRecording(input);
  };
  return !oneCloud && (asked || namesFolder(options.pointsPath.value_or("")) ||
                       std::ranges::any_of(options.inputs, isFolderOfFiles));
}

}  // namespace

Action defineNormals(CLI::App& command) {
  const auto options = std::make_shared<SidesCommand>();
  const auto against = std::make_shared<std::optional<std::string>>();
  addInputOption(command, options->inputs)->required();
  addBackendOption(command, options->backend, normalsBackends().names());
  CLI::Option* sideB = command
                           .add_option("--against", *against,
                                       "Side B: a backend, truth, stored, previous (the frame before, by the "
                                       "poses), a result file, a mesh, a .normals file, or run:COMMAND with "
                                       "{input}, {output}, {voxel} and {radius}")
                           ->type_name("SIDE");
  options->addTo(command);
  const auto sequence = std::make_shared<bool>();
  addSequenceFlag(command, *sequence)->excludes(sideB);
  const auto format = std::make_shared<std::string>();
  command
      .add_option("--save-format", *format,
                  "With a folder or a recording as the input, --save-points may name a folder, and this the "
                  "format; by "
                  "default each file's own")
      ->type_name("EXT")
      ->needs("--save-points")
      ->group("Output");
  command.footer(
      "With one of --voxel and --normal-radius, the radius is three voxels. With neither, both are suggested "
      "from the spacing and the noise.");
  return [options, against, sequence, format](bool json) {
    const auto& target = options->pointsPath;
    if (target && savesEachFrame(*options, *sequence || !format->empty())) {
      if (*against) throw UsageError("a folder is saved with no side B; leave out --against");
      if (isPointExtension(std::filesystem::path(*target).extension()) && !namesFolder(*target))
        throw UsageError(*target +
                         ": each file is saved on its own, so name a folder, and choose with --save-format; "
                         "or make one map with --accumulate");
      const std::string extension =
          format->empty() || format->starts_with('.') ? lowerCase(*format) : "." + lowerCase(*format);
      if (!extension.empty() && !isPointExtension(extension))
        throw UsageError("--save-format takes " + pointExtensionsText());
      return options->runFolder(extension, json);
    }
    if (target && namesFolder(*target))
      throw UsageError(*target + ": one frame or one map is saved as one file, so name that");
    if (*sequence) return options->runSequence(json);
    std::vector<NormalsSide> sides{options->backendSide()};
    if (const auto& name = *against) sides.push_back(parseSide(*name, normalsBackends()));
    return options->run(sides, json);
  };
}

Reply callNormals(const Words& words, const Given& given) {
  SidesCommand options;
  std::optional<std::string> against;
  parseWords(words, [&](CLI::App& command) {
    addInputOption(command, options.inputs);
    addBackendOption(command, options.backend, {});
    command.add_option("--against", against);
    options.addTo(command);
    command.remove_option(command.get_option("--save-points"));
  });
  std::vector<NormalsSide> sides{options.backendSide()};
  if (against)
    sides.push_back(given.rows ? NormalsSide{{Side::Kind::File, *against}}
                               : parseSide(*against, normalsBackends()));
  if (against) sides[1].givenRows = given.rows;
  // The window shows a study's times.
  if (!options.output.savesStudy()) options.timing.timeOnlyIfNeeded(against ? sides[1] : Side());
  std::vector<std::string> caveats;
  const ReportPtr report = options.answer(sides, caveats, given);
  requireAllAnswers(*report);
  return {normalsJson(*report, caveats), normalsText(*report)};
}

}  // namespace voxelscope::cli
