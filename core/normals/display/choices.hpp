#pragma once

#include "core/display/clip.hpp"
#include "core/display/view_options.hpp"

#include <optional>

// What the user chose to see, as plain values, so that a study can hold it.
namespace voxelscope {

enum class VoxelColouring { Normal, Curvature, Neighbours, Status, Slope, Aspect, Facing, Uncertainty };

/// In degrees, from `low` up to but not including `high`.
struct AngleRange {
  double low = 0;
  double high = 0;

  bool contains(double angle) const { return angle >= low && angle < high; }
  friend bool operator==(AngleRange, AngleRange) = default;
};

struct DisplayChoices {
  /// Among cloudColourings().
  std::size_t cloudColouring = 0;
  VoxelColouring voxelColouring = VoxelColouring::Normal;
  /// The middle pane shows side B in place of A.
  bool showsB = false;
  /// See errorScale().
  bool fittedScale = true;
  Glyph glyph = Glyph::Discs;
  /// An arrow for one voxel in so many; 0 for none.
  std::size_t arrowEvery = 0;
  /// As offsets from the cloud's origin. What lies outside is hidden, and still counts in every figure.
  std::optional<Box<float>> clip = {};
  std::optional<AngleRange> highlight = {};
  std::optional<std::size_t> maximisedPane = {};
  bool outlinesTiles = false;
  /// The third pane shows A's estimated error even where there is a side B.
  bool showsUncertainty = false;
  bool showsMesh = true;
  bool orthographic = false;
  /// In offsets from the cloud's origin, as the clipping box is.
  std::optional<Section> section = {};

  Clip hidden() const { return {clip, section}; }

  friend bool operator==(const DisplayChoices&, const DisplayChoices&) = default;
};

}  // namespace voxelscope
