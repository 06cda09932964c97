#pragma once

#include "core/base/buffer.hpp"

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace voxelscope {

/// 8-bit red, green and blue, row by row from the top left.
struct Image {
  int width = 0;
  int height = 0;
  Buffer<std::uint8_t> pixels;
  /// A sentence on what the file holds beyond these pixels, if anything.
  std::string note = {};

  /// The pixels are left unwritten. Throws Error if they cannot fit in memory.
  static Image ofSize(std::size_t width, std::size_t height);
};

using ImagePtr = std::shared_ptr<const Image>;

/// Reads a PNG, JPEG, TIFF, BMP, PPM or PGM. A JPEG or a TIFF is turned as its orientation says, as OpenCV
/// turns it. Throws Error naming the file and the cause.
Image readImage(const std::string& path);

std::vector<std::string> imageExtensions();
/// Whether the path has one of those extensions.
bool isImageFile(const std::string& path);

/// Saves grey or RGB pixels, as the number of bytes says. On failure an existing file stays as it was.
void savePng(int width, int height, std::span<const std::uint8_t> pixels, const std::string& path);

/// These encode and decode in memory. Grey comes back as RGB. They throw Error with the cause.
std::string encodePng(int width, int height, std::span<const std::uint8_t> pixels);
Image decodePng(std::string_view bytes);
Image decodeJpeg(std::string_view bytes);
Image decodeTiff(std::string_view bytes);
Image decodeBmp(std::string_view bytes);
Image decodePnm(std::string_view bytes);
/// Any of those, by its first bytes.
Image decodeImage(std::string_view bytes);

inline constexpr std::string_view kPngSignature = "\x89PNG";
bool isTiff(std::string_view bytes);

/// Turns pixels as they are stored by EXIF's orientation, from 1 to 8, where 1 is upright.
Image upright(Image stored, int orientation);

/// What the decoders leave as an image's note.
inline constexpr const char* kTopBitsNote = "of its 16 bits a channel, the top 8 are used";
inline constexpr const char* kAlphaNote = "its alpha channel is not used";

}  // namespace voxelscope
