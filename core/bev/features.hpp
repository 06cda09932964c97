#pragma once

#include "core/base/tensor.hpp"
#include "core/bev/rig.hpp"

// Images to features of shape [cameras, C, h, w]. Every camera must have its image, of which its crop is
// taken. OpenCV stays behind this header.
namespace voxelscope {

struct PixelSize {
  int rows = 0;
  int columns = 0;

  friend bool operator==(PixelSize, PixelSize) = default;
};

/// Reads "64x176", rows first. Throws UsageError.
PixelSize parsePixelSize(std::string_view text);
std::string pixelSizeText(PixelSize size);

inline constexpr std::size_t kFilterBankChannels = 64;

/// Channels 0 to 3 are red, green, blue and grey, from 0 to 1. Then for each of Lab's three planes, at each
/// of four scales: the blur, its slopes along x and y, their magnitude, and the Laplacian.
Tensor filterBank(const std::vector<Camera>& cameras, PixelSize size, const Task& task);

std::string filterBankChannelName(std::size_t channel);

/// The filter bank's first three channels.
Tensor colourFeatures(const std::vector<Camera>& cameras, PixelSize size, const Task& task);

std::string openCvVersion();

}  // namespace voxelscope
