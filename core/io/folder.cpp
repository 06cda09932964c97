#include "core/io/folder.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/format_table.hpp"
#include "core/io/image.hpp"

#include <algorithm>
#include <filesystem>
#include <map>

namespace voxelscope {
namespace {

using Files = std::vector<std::string>;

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

Files filesNamingFolder(const std::string& folder) {
  Files files;
  const std::string failure = refusalOf([&] { files = filesIn(folder); });
  if (!failure.empty()) throw Error(folder + ": " + failure);
  return files;
}

/// Only a look inside tells depth from a picture. Names that differ in their digits alone are of one kind, so
/// the first of them speaks for all.
Files imagesThatAreDepth(const Files& images, bool depth) {
  std::map<std::string, bool> isDepth;
  Files chosen;
  for (const std::string& image : images) {
    std::string pattern = image;
    std::erase_if(pattern, [](char c) { return c >= '0' && c <= '9'; });
    if (!isDepth.contains(pattern)) isDepth[pattern] = isCloudFile(image);
    if (isDepth[pattern] == depth) chosen.push_back(image);
  }
  return chosen;
}

/// Whether some of the files are surely scans, and not a table of poses or intrinsics in text.
bool hasScans(const Files& files, const Files& others) {
  const auto surely = [](const std::string& file) { return formatByName(file)->holdsCloud == nullptr; };
  const auto couldBe = [](const std::string& file) {
    const ImportPreview preview = previewImport(file, {});
    return preview.failure.empty() && preview.doubt.empty() && preview.rows.size() > 4;
  };
  return !files.empty() &&
         (others.empty() || std::ranges::any_of(files, surely) || couldBe(files[files.size() / 2]));
}

template <class Key, class Standing>
Files mainGroup(const Files& files, const Key& keyOf, const Standing& standing) {
  std::map<std::string, Files> groups;
  for (const std::string& file : files) groups[keyOf(file)].push_back(file);
  return std::ranges::max_element(groups, {}, standing)->second;
}

}  // namespace

bool isFolder(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_directory(path, unreadable);
}

bool inNaturalOrder(const std::string& a, const std::string& b) {
  return sortingName(a) < sortingName(b);
}

Files filesIn(const std::string& folder) {
  std::vector<std::pair<std::string, std::string>> sorted;
  std::error_code failure;
  for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
    const std::string name = entry.path().filename().string();
    std::error_code unreadable;
    if (!name.starts_with('.') && !entry.is_directory(unreadable))
      sorted.emplace_back(sortingName(name), entry.path());
  }
  if (failure) throw Error("cannot list it: " + failure.message());
  std::ranges::sort(sorted);
  Files files(sorted.size());
  std::ranges::transform(sorted, files.begin(), [](const auto& entry) { return entry.second; });
  return files;
}

Files cloudFilesIn(const std::string& folder) {
  Files scans;
  Files images;
  Files others;
  for (const std::string& file : filesNamingFolder(folder)) {
    const CloudFormat* format = formatByName(file);
    if (format == nullptr) continue;
    (format->layout == ImportPreview::Kind::Depth ? images : (format->givesWayInFolders ? others : scans))
        .push_back(file);
  }
  if (const Files depth = imagesThatAreDepth(images, true); depth.size() > others.size()) others = depth;
  if (hasScans(scans, others)) return scans;
  if (others.empty())
    throw Error(folder + ": it holds no point clouds (" + joined(cloudExtensions(), ", ") + ")");
  return others;
}

Files listSequence(const std::string& folder) {
  // Sweeps are all of one format. Beside them may lie a table of poses, or a saved result. Labels and poses,
  // one for each sweep, can outnumber the sweeps.
  return mainGroup(cloudFilesIn(folder), cloudExtensionOf, [](const auto& group) {
    const bool surelyClouds = formatByName(group.first)->holdsCloud == nullptr;
    return std::pair(surelyClouds, group.second.size());
  });
}

Files listPictures(const std::string& folder) {
  Files images = filesNamingFolder(folder);
  std::erase_if(images, [](const std::string& file) { return !isImageFile(file); });
  if (images.empty()) throw Error(folder + ": it holds no images (" + joined(imageExtensions(), ", ") + ")");
  if (const Files pictures = imagesThatAreDepth(images, false); !pictures.empty()) images = pictures;
  return mainGroup(
      images, [](const std::string& file) { return lowerCase(file.substr(file.rfind('.'))); },
      [](const auto& group) { return group.second.size(); });
}

}  // namespace voxelscope
