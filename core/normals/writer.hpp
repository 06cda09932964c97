#pragma once

#include "core/base/task.hpp"
#include "core/normals/result.hpp"

namespace voxelscope {

/// A format that normals can be saved in.
struct NormalsFormat {
  /// It is in lower case, with its dot.
  std::string extension;
  /// What a dialog calls it.
  std::string label;
};

/// With `float64`, only the formats that hold such positions, and their labels say who can read them.
std::vector<NormalsFormat> normalsFormats(bool float64 = false);

/// These list the formats for a sentence, as ".pcd, .ply or .csv" and as "PCD, PLY or CSV".
std::string normalsExtensionsText();
std::string normalsFormatsText();

/// Call this before long work. Throws UsageError unless `path` has the extension of one of those formats, and
/// Error if it cannot be written.
void checkNormalsPath(const std::string& path);

/// Whether float32 would move this cloud's saved positions by too much for that voxel size.
bool savesAsFloat64(const Cloud& cloud, double voxel);

/// Call this once the cloud is open. Throws Error if this format cannot hold its coordinates for its usual
/// readers. Returns a sentence if only some of those can read them, and otherwise nothing.
std::string checkNormalsFormat(const std::string& path, const Cloud& cloud, double voxel);

/// Saves every voxel, in the input file's own coordinates. It refuses what checkNormalsFormat() does. On
/// failure an existing file stays as it was.
void saveNormals(const NormalsResult& result, const std::string& path, const Task& task = {});

}  // namespace voxelscope
