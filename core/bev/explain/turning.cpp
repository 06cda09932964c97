#include "core/bev/explain/turning.hpp"

#include <array>
#include <cmath>
#include <tuple>

namespace voxelscope {

std::vector<Turn> turnsOf(const BevGrid& grid) {
  std::vector<Turn> turns{{},
                          {true},
                          {false, true},
                          {false, false, true},
                          {false, true, true},
                          {true, true},
                          {true, false, true},
                          {true, true, true}};
  std::erase_if(turns, [&](const Turn& turn) { return turn.transposed && grid.rows != grid.columns; });
  return turns;
}

Likeness likenessOf(const BevMap& ours, const Turn& turn, const BevMap& theirs) {
  const int columns = theirs.grid.columns;
  const int rows = theirs.grid.rows;
  const std::size_t cells = theirs.grid.cells();
  // Roots keep the crowded cells beside the cameras from deciding the correlation alone.
  const auto tamed = [](float value) {
    return std::isfinite(value) ? std::copysign(std::sqrt(std::abs(value)), value) : 0;
  };
  std::array<double, 6> sums{};
  std::array<double, 2> usedAndClose{};
  for (std::size_t cell = 0; cell < cells; ++cell) {
    int x = static_cast<int>(cell) % columns;
    int y = static_cast<int>(cell) / columns;
    std::tie(x, y) = std::pair(turn.mirroredX ? columns - 1 - x : x, turn.mirroredY ? rows - 1 - y : y);
    if (turn.transposed) std::swap(x, y);
    std::tie(x, y) = std::pair(x - turn.shiftX, y - turn.shiftY);
    if (x < 0 || x >= columns || y < 0 || y >= rows) continue;
    float size = 0;
    float gap = 0;
    for (std::size_t first = 0; first < theirs.features.values.size(); first += cells) {
      const float a = ours.features.values[first + static_cast<std::size_t>(y) * columns + x];
      const float b = theirs.features.values[first + cell];
      size = std::max({size, std::abs(a), std::abs(b)});
      gap = std::max(gap, std::abs(a - b));
      const double p = tamed(a);
      const double q = tamed(b);
      sums = {sums[0] + 1, sums[1] + p, sums[2] + q, sums[3] + p * p, sums[4] + q * q, sums[5] + p * q};
    }
    usedAndClose[0] += size > 0 ? 1 : 0;
    usedAndClose[1] += size > 0 && gap <= 0.01F * size ? 1 : 0;
  }
  const auto [count, p, q, pp, qq, pq] = sums;
  const double spread = std::sqrt((count * pp - p * p) * (count * qq - q * q));
  return {usedAndClose[1] / std::max(usedAndClose[0], 1.0), spread > 0 ? (count * pq - p * q) / spread : 0};
}

}  // namespace voxelscope
