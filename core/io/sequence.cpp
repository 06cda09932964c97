#include "core/io/sequence.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/format_table.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace voxelscope {
namespace {

/// Pads each run of digits to one width, so that 2 sorts before 10.
std::string sortingName(const std::string& name) {
  constexpr std::size_t kWidth = 24;
  std::string padded;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t digits = std::min(name.find_first_not_of("0123456789", i), name.size()) - i;
    if (digits > 0 && digits < kWidth) padded.append(kWidth - digits, '0');
    padded += name.substr(i, std::max<std::size_t>(digits, 1));
    i += std::max<std::size_t>(digits, 1);
  }
  return padded;
}

}  // namespace

std::vector<std::string> cloudFilesIn(const std::string& folder) {
  std::vector<std::string> files;
  std::error_code failure;
  for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
    const std::string name = entry.path().filename().string();
    std::error_code unreadable;
    if (!cloudExtensionOf(name).empty() && !name.starts_with('.') && !entry.is_directory(unreadable))
      files.push_back(entry.path().string());
  }
  if (failure) throw Error(folder + ": cannot list it: " + failure.message());
  if (files.empty())
    throw Error(folder + ": it holds no point clouds (" + joined(cloudExtensions(), ", ") + ")");
  return files;
}

std::vector<std::string> listSequence(const std::string& folder) {
  // Sweeps are all of one format. Beside them may lie a table of poses, or a saved result.
  std::map<std::string, std::vector<std::string>> byExtension;
  for (const std::string& file : cloudFilesIn(folder)) byExtension[cloudExtensionOf(file)].push_back(file);

  // Labels and poses, one for each sweep, can outnumber the sweeps.
  const auto standing = [](const auto& entry) {
    const bool surelyClouds = formatByName(entry.first)->holdsCloud == nullptr;
    return std::pair(surelyClouds, entry.second.size());
  };
  std::vector<std::string> files = std::ranges::max_element(byExtension, {}, standing)->second;
  std::ranges::sort(files, {}, sortingName);
  return files;
}

}  // namespace voxelscope
