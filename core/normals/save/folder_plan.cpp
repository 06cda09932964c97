#include "core/normals/save/folder_plan.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/folder.hpp"
#include "core/normals/save/point_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

/// Each step's output is still the name that the input would have as a file of its own.
std::vector<FolderStep> stepsOf(const std::string& input, const ImportChoices& import) {
  if (!hasFrames(input)) return {{input, input, import}};
  std::vector<FolderStep> steps;
  const Drive drive({input}, import);
  if (const Drive::Part& part = drive.partOf(0);
      !part.recording && !part.kitti && import.frames == FrameRange()) {
    for (const std::string& file : cloudFilesIn(input)) steps.push_back({file, file, import});
    return steps;
  }
  const std::string stem = (fs::absolute(input) / "").lexically_normal().parent_path().stem();
  for (const std::size_t frame : drive.chosenFrames())
    steps.push_back(
        {drive.pathOf(frame),
         drive.partOf(frame).recording ? fmt::format("{}_{:06}.pcd", stem, frame) : drive.pathOf(frame),
         drive.importOf(frame)});
  return steps;
}

/// With `whole`, the input's extension stays in the name.
std::string outputName(const std::string& input, std::string extension, bool whole) {
  const std::string name = fs::path(input).filename();
  const std::string own = cloudExtensionOf(name);
  if (extension.empty())
    extension = std::ranges::count(pointFormats(), own, &PointFormat::extension) > 0 ? own : ".ply";
  return name.substr(0, name.size() - (whole && own != extension ? 0 : own.size())) + extension;
}

}  // namespace

std::vector<FolderStep> planFolder(const std::vector<std::string>& inputs, const std::string& folder,
                                   const std::string& extension, const ImportChoices& import) {
  std::vector<FolderStep> steps;
  for (const std::string& input : inputs)
    std::ranges::copy(stepsOf(input, import), std::back_inserter(steps));
  std::error_code failure;
  std::map<std::string, int> uses;
  std::set<fs::path> read;
  for (const FolderStep& step : steps) {
    ++uses[outputName(step.output, extension, false)];
    read.insert(fs::weakly_canonical(fs::absolute(step.input), failure));
  }
  std::set<fs::path> written;
  for (FolderStep& step : steps) {
    std::string& output = step.output;
    output = fs::path(folder) / outputName(output, extension, uses[outputName(output, extension, false)] > 1);
    const fs::path place = fs::weakly_canonical(fs::absolute(output), failure);
    if (read.contains(place))
      throw UsageError(output + ": it is one of the inputs; save into another folder");
    if (!written.insert(place).second)
      throw UsageError(output + ": two inputs would be saved under this name");
  }
  fs::create_directories(folder, failure);
  if (failure) throw Error(folder + ": cannot make this folder: " + failure.message());
  return steps;
}

}  // namespace voxelscope
