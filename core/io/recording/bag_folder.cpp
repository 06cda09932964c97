#include "core/io/recording/bag_folder.hpp"

#include "core/base/text.hpp"
#include "core/io/byte_source.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/folder.hpp"
#include "core/io/format_table.hpp"
#include "core/io/yaml_file.hpp"

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMetadata = "metadata.yaml";

/// rosbag adds .active to the file that it is writing, and leaves it so if it is killed.
const CloudFormat* formatOfPart(const std::string& path) {
  return formatByName(hasExtension(path, ".bag.active") ? fs::path(path).replace_extension().string() : path);
}

bool hasRecordingsName(const std::string& path) {
  const CloudFormat* format = formatOfPart(path);
  return format != nullptr && format->layout == ImportPreview::Kind::Recording;
}

/// ROS 2 can compress each file as a whole, which leaves no way to reach a message by its index.
bool isPackedWhole(const std::string& path) {
  return hasExtension(path, ".zstd") && hasRecordingsName(fs::path(path).replace_extension());
}

[[noreturn]] void refusePacked(const std::string& path) {
  throw Error(inQuotes(fs::path(path).filename().string()) +
              " is compressed as a whole; unpack it first, with zstd -d");
}

/// What metadata.yaml lists, by the files' own names. It lists nothing if it cannot be read.
BagParts listedIn(const fs::path& folder) {
  BagParts listed;
  const std::string unreadable = refusalOf([&] {
    readYaml(folder / kMetadata, [&](const YAML::Node& root) {
      const YAML::Node facts = root["rosbag2_bagfile_information"];
      for (const YAML::Node& entry : facts["relative_file_paths"]) {
        const fs::path name = fs::path(entry.as<std::string>()).filename();
        listed.files.push_back(folder / (isPackedWhole(name) ? name.stem() : name));
      }
      listed.messages = facts["message_count"].as<std::size_t>();
    });
  });
  // A recorder that was killed leaves none, and the files say all that is needed.
  return unreadable.empty() ? listed : BagParts();
}

BagParts partsInFolder(const fs::path& folder) {
  const std::vector<std::string> all = filesIn(folder);
  for (const std::string& file : all) {
    if (isPackedWhole(file) &&
        !std::ranges::binary_search(all, fs::path(file).replace_extension().string(), inNaturalOrder))
      refusePacked(file);
  }
  BagParts parts;
  std::ranges::copy_if(all, std::back_inserter(parts.files), hasRecordingsName);
  if (parts.files.empty()) throw Error("its folder holds no .db3, .mcap or .bag file");

  const BagParts listed = listedIn(folder);
  const auto isThere = [&](const std::string& file) { return std::ranges::count(parts.files, file) > 0; };
  if (std::ranges::any_of(listed.files, isThere)) {
    std::ranges::copy_if(listed.files, std::back_inserter(parts.missing), std::not_fn(isThere));
    // Any other is a copy, or has been converted from these.
    std::erase_if(parts.files,
                  [&](const std::string& file) { return std::ranges::count(listed.files, file) == 0; });
    parts.messages = listed.messages;
  }
  const auto kindOf = [](const std::string& file) { return formatOfPart(file)->name; };
  for (const std::string& file : parts.files) {
    if (kindOf(file) != kindOf(parts.files[0]))
      throw Error(
          "it holds recordings of more than one kind, so they are not the parts of one; open one of them");
  }
  return parts;
}

}  // namespace

bool isRecording(const std::string& path) {
  if (isFolder(path)) {
    std::vector<std::string> files;
    if (!refusalOf([&] { files = filesIn(path); }).empty()) return false;
    const auto isPart = [](const std::string& file) {
      return hasRecordingsName(file) || isPackedWhole(file);
    };
    const auto isOther = [&](const std::string& file) {
      const CloudFormat* format = formatByName(file);
      return format != nullptr && !format->givesWayInFolders && format->holdsCloud == nullptr;
    };
    std::error_code unreadable;
    return std::ranges::any_of(files, isPart) &&
           (fs::exists(fs::path(path) / kMetadata, unreadable) || std::ranges::none_of(files, isOther));
  }
  if (fs::path(path).filename() == kMetadata || isPackedWhole(path)) return true;
  const CloudFormat* signedAs = formatBySignature(startOfFile(path, 32));
  return signedAs != nullptr ? signedAs->layout == ImportPreview::Kind::Recording : hasRecordingsName(path);
}

BagParts partsOfRecording(const std::string& path) {
  const fs::path given(path);
  if (isFolder(path)) return partsInFolder(given);
  const fs::path folder = given.has_parent_path() ? given.parent_path() : ".";
  if (given.filename() == kMetadata) return partsInFolder(folder);
  if (isPackedWhole(path)) refusePacked(path);
  const BagParts listed = listedIn(folder);
  const bool alone = listed.files == std::vector<std::string>{folder / given.filename()};
  return {{path}, alone ? listed.messages : std::nullopt};
}

}  // namespace voxelscope
