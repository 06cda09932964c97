#include "core/normals/save/folder_plan.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/sequence.hpp"
#include "core/normals/save/point_formats.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> cloudsIn(const std::string& folder) {
  std::vector<std::string> files = cloudFilesIn(folder);
  std::ranges::sort(files);
  return files;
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
                                   const std::string& extension) {
  std::vector<std::string> files;
  std::error_code failure;
  for (const std::string& input : inputs)
    std::ranges::copy(fs::is_directory(input, failure) ? cloudsIn(input) : std::vector{input},
                      std::back_inserter(files));
  std::map<std::string, int> uses;
  std::set<fs::path> read;
  for (const std::string& file : files) {
    ++uses[outputName(file, extension, false)];
    read.insert(fs::weakly_canonical(fs::absolute(file), failure));
  }
  std::vector<FolderStep> steps;
  std::set<fs::path> written;
  for (const std::string& file : files) {
    const std::string output =
        fs::path(folder) / outputName(file, extension, uses[outputName(file, extension, false)] > 1);
    const fs::path place = fs::weakly_canonical(fs::absolute(output), failure);
    if (read.contains(place))
      throw UsageError(output + ": it is one of the inputs; save into another folder");
    if (!written.insert(place).second)
      throw UsageError(output + ": two inputs would be saved under this name");
    steps.push_back({file, output});
  }
  fs::create_directories(folder, failure);
  if (failure) throw Error(folder + ": cannot make this folder: " + failure.message());
  return steps;
}

}  // namespace voxelscope
