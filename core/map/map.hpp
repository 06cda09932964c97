#pragma once

#include "core/base/tensor.hpp"
#include "core/map/grid.hpp"

#include <algorithm>
#include <memory>
#include <optional>

namespace voxelscope {

struct BevMap {
  BevGrid grid;
  /// [channels, y, x]. An empty cell is 0.
  Tensor features;
  /// The samples or points in each cell, which tell an empty cell from a true 0. A finished tensor has none.
  Buffer<std::uint32_t> counts = {};

  std::size_t channels() const { return features.shape.at(0); }
  /// Without counts, whether any channel is not 0.
  bool filled(std::uint32_t cell) const;
  std::size_t filledCells() const;
  std::size_t nonZeroCells() const;
};

struct MapChannel {
  std::string name;
  std::string unit = {};
  /// Stands for no value.
  std::optional<float> unknown = {};
};

using BevMapPtr = std::shared_ptr<const BevMap>;

/// How the second grid differs from the first in x and y; empty if it does not.
std::string gridDifference(const BevGrid& first, const BevGrid& second);

/// The channels of one and then the other. Throws Error, naming the difference, unless their grids are equal.
BevMap fuse(const BevMap& first, const BevMap& second);

struct BevDifference {
  std::size_t values = 0;
  std::size_t differingValues = 0;
  std::size_t differingCells = 0;
  std::size_t filledOnlyInA = 0;
  std::size_t filledOnlyInB = 0;
  /// These differ too, but are in neither of the figures below.
  std::size_t nonFiniteMismatches = 0;
  double largest = 0;
  double mean = 0;
  /// The largest absolute difference in each cell; infinite where one side is not finite.
  Buffer<float> byCell;

  enum class Verdict : std::uint8_t { Close, OnBorder, Off };

  /// The length of A - B over that of A.
  double relative = 0;
  /// For each cell. One is close if float16's rounding could explain its difference. Only whoever made the
  /// map can say that a sample of it lies on a border.
  std::vector<Verdict> verdicts = {};
  /// Those in which either side has a value that is not 0.
  std::size_t usedCells = 0;

  std::size_t cellsThatAre(Verdict verdict) const { return std::ranges::count(verdicts, verdict); }
  bool agrees() const { return cellsThatAre(Verdict::Off) == 0; }
  double offShare() const {
    return usedCells == 0 ? 0
                          : static_cast<double>(cellsThatAre(Verdict::Off)) / static_cast<double>(usedCells);
  }
};

/// NaN equals NaN here. Throws Error, naming the difference, unless grids and channels are equal.
BevDifference compareMaps(const BevMap& a, const BevMap& b);

}  // namespace voxelscope
