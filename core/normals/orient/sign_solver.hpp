#pragma once

#include "core/base/portable.hpp"
#include "core/base/task.hpp"

#include <cstdint>
#include <vector>

namespace voxelscope {

/// Two nodes should have the same sign if the weight is positive, and opposite ones if it is negative.
struct SignLink {
  std::uint32_t a;
  std::uint32_t b;
  float weight;
};

/// What joining two nodes gains: their link, less what their biases lose if they pull apart.
VOXELSCOPE_SHARED float gainOf(float weight, float biasA, float biasB) {
  const bool conflict = weight * biasA * biasB < 0;
  return std::fabs(weight) - (conflict ? lesser(std::fabs(biasA), std::fabs(biasB)) : 0);
}

/// Chooses +1 or -1 for each node so that the sum of `bias[i] * sign[i]` and of `weight * sign[a] * sign[b]`
/// is high.
///
/// Nodes are joined into ever larger patches, and the links between two patches are added up before they are
/// believed. So one bad link cannot flip half of a surface, as it does on a spanning tree.
std::vector<std::int8_t> chooseSigns(std::vector<float> bias, std::vector<SignLink> links,
                                     const Task& task = {});

}  // namespace voxelscope
