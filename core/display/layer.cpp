#include "core/display/layer.hpp"

namespace voxelscope {

DrawBudget DrawBudget::forSoftware() {
  return {.points = 20'000'000,
          .pointsWhileMoving = 40'000,
          .glyphs = 80'000,
          .glyphsWhileMoving = 0,
          .pointsInSlice = 80'000,
          .glyphsInSlice = 8'000};
}

double DrawBudget::slicesOf(const Layer& layer) const {
  return static_cast<double>(layer.points.size()) / static_cast<double>(pointsInSlice) +
         static_cast<double>(layer.glyphs.size() + kGlyphsInArrow * layer.arrows.size()) /
             static_cast<double>(glyphsInSlice);
}

}  // namespace voxelscope
