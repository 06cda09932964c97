#pragma once

#include "core/io/camera_file.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// Distances along a camera's axis, row by row from the top left, in the file's own scale.
struct DepthImage {
  std::size_t width = 0;
  std::size_t height = 0;
  bool isFloat = false;
  Buffer<float> values;

  /// The values are left unwritten. Throws Error if they cannot fit in memory.
  static DepthImage ofSize(std::size_t width, std::size_t height, bool isFloat);
  /// Values in a metre: whole numbers are mostly millimetres, and floats metres.
  double usualScale() const { return isFloat ? 1 : 1000; }
};

/// Whether these are a PNG or a TIFF with one channel of 16 bits or more.
bool holdsDepthImage(std::string_view bytes);

// These throw Error with the cause. Each is in the file of its format.
bool pngHoldsDepth(std::string_view bytes);
bool tiffHoldsDepth(std::string_view bytes);
DepthImage decodePngDepth(std::string_view bytes);
DepthImage decodeTiffDepth(std::string_view bytes);

/// An organized cloud in metres, with x right, y down and z forward. A pixel with no depth has no return.
RawCloud cloudOfDepth(const DepthImage& depth, const CameraModel& camera, const ReadOptions& options);

/// Throws AmbiguousInput if the options have no intrinsics.
RawCloud readDepthFile(const std::string& path, std::string_view bytes, const ReadOptions& options);

/// A file of intrinsics that lies beside a depth image, or in the folder above. It is empty if there is none.
std::string intrinsicsBeside(const std::string& path);

struct ImportPreview;
void previewDepth(std::string_view bytes, ImportPreview& preview);

}  // namespace voxelscope
