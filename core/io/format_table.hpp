#pragma once

#include "core/io/import_preview.hpp"
#include "core/io/readers.hpp"

#include <span>

namespace voxelscope {

/// What a desktop needs in order to open a format's files with Voxelscope.
struct MimeType {
  std::string name = {};
  std::string description = {};
  /// Text near a file's start, for when another type has the same extension.
  std::string magic = {};
};

/// A format of point clouds. All that the programs and the package say about formats follows from these.
struct CloudFormat {
  using Reader = std::function<RawCloud(const std::string& path, std::string_view bytes, const ReadOptions&)>;

  /// What help texts call it. Several formats can share a name.
  std::string name;
  /// Each is in lower case, with its dot. Where several fit a file's name, the longest counts.
  std::vector<std::string> extensions;
  /// A file that starts with one of these has this format, whatever its name.
  std::vector<std::string> signatures = {};
  /// It is left empty for extensions that other programs have a better claim to.
  MimeType mime = {};
  /// It is null for a recording, which is never read whole.
  Reader read = {};

  /// A format whose header does not name its columns says which choices the user has, and previews them.
  ImportPreview::Kind layout = ImportPreview::Kind::Described;
  std::function<void(std::string_view bytes, ImportPreview&)> preview = {};

  /// Set this if Voxelscope opens other things with these extensions too. It tells a cloud from those.
  bool (*holdsCloud)(std::string_view bytes) = nullptr;
  /// Whether other tools commonly save their normals in this format.
  bool usualForNormals = false;
  /// Whether the reader has already left out the rays that had no return.
  bool findsMissingReturns = false;
  /// Files of this format often lie beside scans, so they count in a folder only where it has no others.
  bool givesWayInFolders = false;
};

std::span<const CloudFormat> cloudFormats();

}  // namespace voxelscope
