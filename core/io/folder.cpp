#include "core/io/folder.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/format_table.hpp"
#include "core/io/image.hpp"
#include "core/io/read_input.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

namespace voxelscope {
namespace {

using Files = std::vector<std::string>;

constexpr const char* kDigits = "0123456789";
/// Fewer are no seconds since 1970.
constexpr std::size_t kDigitsOfStamp = 9;

/// The digits from `start`, which may be the end.
std::string_view digitsAt(std::string_view name, std::size_t start) {
  name.remove_prefix(std::min(start, name.size()));
  return name.substr(0, name.find_first_not_of(kDigits));
}

/// The decimals of the number from `start` to `end`. Elsewhere a point may only part two numbers, as in
/// v1.10.
std::string_view decimalsOf(std::string_view name, std::size_t start, std::size_t end) {
  return name.substr(end).starts_with('.') && (start == 0 || end - start >= kDigitsOfStamp)
             ? digitsAt(name, end + 1)
             : "";
}

/// Pads each run of digits to one width, so that 2 sorts before 10, and 0.05 before 0.1.
std::string sortingName(const std::string& name) {
  constexpr std::size_t kWidth = 24;
  std::string padded;
  for (std::size_t i = 0; i < name.size();) {
    const std::size_t digits = digitsAt(name, i).size();
    const std::string_view decimals = digits > 0 ? decimalsOf(name, i, i + digits) : "";
    if (digits > 0 && digits < kWidth) padded.append(kWidth - digits, '0');
    padded += name.substr(i, std::max<std::size_t>(digits, 1));
    i += std::max<std::size_t>(digits, 1);
    if (decimals.empty()) continue;
    padded.append("/").append(decimals).append(kWidth - std::min(decimals.size(), kWidth), '0');
    i += 1 + decimals.size();
  }
  return padded;
}

Files filesNamingFolder(const std::string& folder) {
  Files files;
  namingInput(folder, [&] { files = filesIn(folder); });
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

/// The tables that data sets keep among their frames.
bool isBesideFrames(const std::string& file) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"poses.txt", "times.txt", "timestamps.txt", "calib.txt", "groundtruth.txt"});
  return std::ranges::count(kNames, lowerCase(nameOfFiles({file}))) > 0;
}

/// The middle one speaks for all.
bool readAsClouds(const Files& files) {
  const ImportPreview preview = previewImport(files[files.size() / 2], {});
  return preview.failure.empty() && preview.doubt.empty() && preview.rows.size() > 4;
}

/// Whether some of the files are surely scans, and not a table of poses or intrinsics in text.
bool hasScans(const Files& files, const Files& others) {
  const auto surely = [](const std::string& file) { return formatByName(file)->holdsCloud == nullptr; };
  return !files.empty() && (others.empty() || std::ranges::any_of(files, surely) || readAsClouds(files));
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

std::optional<double> numberInName(const std::string& path) {
  const std::string name = std::filesystem::path(path).stem();
  // The longest run of digits, or the first stamp.
  std::size_t start = name.size();
  for (std::size_t i = 0; i < name.size() && digitsAt(name, start).size() < kDigitsOfStamp; ++i) {
    const std::size_t digits = digitsAt(name, i).size();
    if (digits > digitsAt(name, start).size()) start = i;
    if (digits > 0) i += digits + decimalsOf(name, i, i + digits).size();
  }
  const std::string whole(digitsAt(name, start));
  std::string fraction(decimalsOf(name, start, start + whole.size()));
  if (fraction.empty() && (whole.size() == kDigitsOfStamp || whole.size() == kDigitsOfStamp + 1)) {
    // ROS's two numbers. Nanoseconds are often written without their leading zeros.
    fraction = digitsAt(name, start + whole.size() + 1);
    if (fraction.size() % 3 != 0 && fraction.size() < 9) fraction.insert(0, 9 - fraction.size(), '0');
  }
  return whole.empty() ? std::nullopt : parseNumber(whole + "." + fraction + "0");
}

bool inNaturalOrder(const std::string& a, const std::string& b) {
  const auto nameOf = [](const std::string& path) { return sortingName(path.substr(path.rfind('/') + 1)); };
  return nameOf(a) < nameOf(b);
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
    if (format == nullptr || isBesideFrames(file)) continue;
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
    const auto& [extension, files] = group;
    const CloudFormat& format = *formatByName(extension);
    const bool meantForClouds = format.holdsCloud == nullptr;
    const bool onlyForClouds = meantForClouds && format.layout != ImportPreview::Kind::Text;
    const bool clouds = onlyForClouds || readAsClouds(files);
    return std::tuple((clouds || meantForClouds) && files.size() > 1, clouds,
                      clouds ? onlyForClouds : meantForClouds, files.size());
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

std::string frameStem(const std::string& file) {
  const std::string name = std::filesystem::path(file).filename();
  const std::string stem = name.substr(0, name.rfind('.'));
  return stem.ends_with(".pcd") ? stem.substr(0, stem.size() - 4) : stem;
}

bool namedAfterFrames(const std::vector<std::string>& files, const std::string& frameFile) {
  namespace fs = std::filesystem;
  const std::string stem = frameStem(frameFile);
  const std::string ending = fs::path(frameFile).filename().string().substr(stem.size());
  std::set<std::string> frames;
  std::error_code unreadable;
  for (const fs::directory_entry& beside :
       fs::directory_iterator(fs::absolute(frameFile, unreadable).parent_path(), unreadable))
    frames.insert(beside.path().filename());
  return std::ranges::any_of(
      files, [&](const std::string& file) { return frames.contains(frameStem(file) + ending); });
}

std::string entryForFrame(const std::string& folder, const std::string& frameFile,
                          const std::optional<FramePlace>& place) {
  const std::string wanted = frameStem(frameFile);
  const Files files = filesNamingFolder(folder);
  if (const auto twin = std::ranges::find(files, wanted, frameStem); twin != files.end()) return *twin;
  if (std::string inner = std::filesystem::path(folder) / wanted; !wanted.empty() && isFolder(inner))
    return inner;
  if (namedAfterFrames(files, frameFile))
    throw Error(folder + ": its files are named after the sweeps, and it has none for " + inQuotes(wanted));
  if (place && place->frames == files.size()) return files[place->frame];
  throw Error(folder + ": it is a folder with no file named as the sweep " + inQuotes(wanted) +
              " is, and not one file for each frame");
}

}  // namespace voxelscope
