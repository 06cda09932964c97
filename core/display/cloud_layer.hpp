#pragma once

#include "core/display/clip.hpp"
#include "core/display/layer.hpp"

namespace voxelscope {

struct CloudColouring {
  enum class Kind { Rgb, Height, Field };

  Kind kind = Kind::Height;
  std::size_t field = 0;
  std::string label = "Height";
};

/// Every way to colour this cloud, the best default first.
std::vector<CloudColouring> cloudColourings(const Cloud& cloud);

Layer cloudLayer(const Cloud& cloud, const CloudColouring& colouring, UpAxis up, const Clip& clip,
                 const DrawBudget& budget, const Task& task = {});

/// Does what cloudLayer() does, and returns a layer that can be shared.
LayerPtr makeCloudLayer(const Cloud& cloud, const CloudColouring& colouring, UpAxis up, const Clip& clip,
                        const DrawBudget& budget, const Task& task = {});

}  // namespace voxelscope
