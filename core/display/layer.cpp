#include "core/display/layer.hpp"

#include "core/base/parallel.hpp"

#include <numeric>

namespace voxelscope {

DrawBudget DrawBudget::forSoftware() {
  return {.points = 20'000'000,
          .pointsWhileMoving = 40'000,
          .glyphs = 80'000,
          .glyphsWhileMoving = 0,
          .pointsInSlice = 80'000,
          .glyphsInSlice = 8'000,
          .pointsInMovingSlice = 10'000,
          .slicesWorthAWait = 12,
          .msWhileMoving = 11};
}

double DrawBudget::slicesOf(const Layer& layer) const {
  return static_cast<double>(layer.points.size()) / static_cast<double>(pointsInSlice) +
         static_cast<double>(layer.glyphs.size() + kGlyphsInArrow * layer.arrows.size()) /
             static_cast<double>(glyphsInSlice);
}

Marks standInFor(const Marks& marks, const DrawBudget& budget) {
  const std::size_t inSlice = budget.pointsInMovingSlice;
  const std::size_t slices = std::min(marks.size(), budget.pointsWhileMoving) / inSlice;
  if (slices < 2) return thinned(marks, std::min(inSlice, budget.pointsWhileMoving));
  // Each slice takes one of every so many marks. By the golden ratio, the next takes one far from those so
  // far.
  std::size_t step = (38 * slices + 50) / 100;
  while (std::gcd(step, slices) != 1) ++step;
  const Subset subset(marks.size(), slices * inSlice);
  Marks result{Buffer<Vec3f>(subset.size()), Buffer<Colour>(subset.size()), {}};
  parallelForItems(subset.size(), [&](std::size_t i) {
    const std::size_t from = subset[i % inSlice * slices + i / inSlice * step % slices];
    result.positions[i] = marks.positions[from];
    result.colours[i] = marks.colours[from];
  });
  return result;
}

}  // namespace voxelscope
