#include "core/map/map.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

/// Calls `visit` with the channel, the cell and the two values, wherever both are finite.
template <class Visit>
void forFiniteValues(const BevMap& a, const BevMap& b, Visit visit) {
  const std::size_t cells = a.grid.cells();
  for (std::size_t channel = 0; channel < a.channels(); ++channel) {
    for (std::size_t cell = 0; cell < cells; ++cell) {
      const double ofA = a.features.values[channel * cells + cell];
      const double ofB = b.features.values[channel * cells + cell];
      if (std::isfinite(ofA - ofB)) visit(channel, cell, ofA, ofB);
    }
  }
}

struct SumOfSquares {
  double sum = 0;
  double nonZero = 0;

  void add(double value) {
    sum += value * value;
    nonZero += value != 0 ? 1 : 0;
  }

  double rootOfMean() const { return std::sqrt(sum / std::max(nonZero, 1.0)); }
};

/// Each channel's own, since a fused map has counts beside colours. It is that of the side where it is
/// smaller, so that one wild value cannot excuse the rest.
std::vector<double> typicalValues(const BevMap& a, const BevMap& b) {
  std::vector<std::array<SumOfSquares, 2>> squares(a.channels());
  forFiniteValues(a, b, [&](std::size_t channel, std::size_t, double ofA, double ofB) {
    squares[channel][0].add(ofA);
    squares[channel][1].add(ofB);
  });
  std::vector<double> typical;
  typical.reserve(squares.size());
  for (const auto& [ofA, ofB] : squares) typical.push_back(std::min(ofA.rootOfMean(), ofB.rootOfMean()));
  // A channel that is all but dead may underflow in float16.
  std::vector<double> sorted = typical;
  std::ranges::sort(sorted);
  for (double& value : typical) value = std::max(value, 1e-3 * sorted[sorted.size() / 2]);
  return typical;
}

double relativeDifference(const BevMap& a, const BevMap& b) {
  SumOfSquares values;
  SumOfSquares gaps;
  forFiniteValues(a, b, [&](std::size_t, std::size_t, double ofA, double ofB) {
    values.add(ofA);
    gaps.add(ofA - ofB);
  });
  return gaps.sum > 0 ? std::sqrt(gaps.sum / values.sum) : 0;
}

void judgeCells(const BevMap& a, const BevMap& b, BevDifference& result) {
  using Verdict = BevDifference::Verdict;
  constexpr double kOfCell = 4e-3;
  // A running sum, as LSS takes, leaves errors that follow the channel's size and not the cell's.
  constexpr double kOfChannel = 1e-3;
  const std::vector<double> typical = typicalValues(a, b);
  // A sum's terms may cancel in one channel, so the cell's other channels tell how large they were.
  std::vector<double> largest(a.grid.cells());
  std::vector<double> timesTypical(a.grid.cells());
  forFiniteValues(a, b, [&](std::size_t channel, std::size_t cell, double ofA, double ofB) {
    const double size = std::max(std::abs(ofA), std::abs(ofB));
    largest[cell] = std::max(largest[cell], size);
    if (typical[channel] > 0) timesTypical[cell] = std::max(timesTypical[cell], size / typical[channel]);
  });
  for (std::size_t cell = 0; cell < largest.size(); ++cell) {
    result.usedCells += largest[cell] > 0 || result.byCell[cell] > 0 ? 1 : 0;
    result.verdicts.push_back(std::isfinite(result.byCell[cell]) ? Verdict::Close : Verdict::Off);
  }
  forFiniteValues(a, b, [&](std::size_t channel, std::size_t cell, double ofA, double ofB) {
    const double size = std::min(largest[cell], timesTypical[cell] * typical[channel]);
    if (std::abs(ofA - ofB) > kOfCell * size + kOfChannel * typical[channel])
      result.verdicts[cell] = Verdict::Off;
  });
}

}  // namespace

bool BevMap::filled(std::uint32_t cell) const {
  if (!counts.empty()) return counts[cell] > 0;
  for (std::size_t i = cell; i < features.values.size(); i += grid.cells()) {
    if (features.values[i] != 0) return true;
  }
  return false;
}

std::size_t BevMap::filledCells() const {
  return counts.empty() ? nonZeroCells() : counts.size() - std::ranges::count(counts, 0U);
}

std::size_t BevMap::nonZeroCells() const {
  std::vector<int> any(grid.cells());
  for (std::size_t first = 0; first < features.values.size(); first += any.size()) {
    for (std::size_t cell = 0; cell < any.size(); ++cell)
      any[cell] |= features.values[first + cell] != 0 ? 1 : 0;
  }
  return std::ranges::count(any, 1);
}

std::string gridDifference(const BevGrid& a, const BevGrid& b) {
  const auto differs = [&](double first, double second) { return std::abs(first - second) > 1e-9 * a.cell; };
  std::vector<std::string> parts;
  if (a.columns != b.columns || a.rows != b.rows)
    parts.push_back(fmt::format("{} x {} cells against {} x {}", a.columns, a.rows, b.columns, b.rows));
  if (differs(a.cell, b.cell))
    parts.push_back(fmt::format("cells of {:.9g} m against {:.9g} m", a.cell, b.cell));
  if (differs(a.xMin, b.xMin) || differs(a.yMin, b.yMin))
    parts.push_back(fmt::format("a corner at ({}, {}) m against ({}, {}) m", a.xMin, a.yMin, b.xMin, b.yMin));
  return joined(parts, "; ");
}

BevMap fuse(const BevMap& first, const BevMap& second) {
  if (const std::string difference = gridDifference(first.grid, second.grid); !difference.empty())
    throw Error("the maps cannot be fused, since their grids differ: " + difference);
  std::vector<std::size_t> shape = first.features.shape;
  shape[0] += second.channels();
  BevMap fused{first.grid, Tensor::ofShape(shape), Buffer<std::uint32_t>(first.grid.cells())};
  std::ranges::copy(second.features.values,
                    std::ranges::copy(first.features.values, fused.features.values.begin()).out);
  if (first.counts.empty() || second.counts.empty()) fused.counts.clear();
  for (std::size_t cell = 0; cell < fused.counts.size(); ++cell)
    fused.counts[cell] = first.counts[cell] + second.counts[cell];
  return fused;
}

BevDifference compareMaps(const BevMap& a, const BevMap& b) {
  if (a.features.shape != b.features.shape)
    throw Error(fmt::format("the maps cannot be compared: A is {} and B is {}", shapeText(a.features.shape),
                            shapeText(b.features.shape)));
  if (const std::string difference = gridDifference(a.grid, b.grid); !difference.empty())
    throw Error("the maps cannot be compared, since their grids differ: " + difference);

  BevDifference result;
  result.values = a.features.values.size();
  result.byCell.assign(a.grid.cells(), 0);
  std::vector<bool> differs(a.grid.cells());
  for (std::size_t i = 0; i < result.values; ++i) {
    const float ofA = a.features.values[i];
    const float ofB = b.features.values[i];
    if (ofA == ofB || (std::isnan(ofA) && std::isnan(ofB))) continue;
    ++result.differingValues;
    differs[i % differs.size()] = true;
    const double gap = std::abs(static_cast<double>(ofA) - ofB);
    if (!std::isfinite(gap)) {
      ++result.nonFiniteMismatches;
      result.byCell[i % differs.size()] = INFINITY;
      continue;
    }
    result.largest = std::max(result.largest, gap);
    result.mean += gap / static_cast<double>(result.values);
    result.byCell[i % differs.size()] = std::max(result.byCell[i % differs.size()], static_cast<float>(gap));
  }
  for (std::uint32_t cell = 0; cell < differs.size(); ++cell) {
    result.differingCells += differs[cell] ? 1 : 0;
    // A cell of equal values, on a side that has no counts, cannot be told from an empty one.
    if (a.filled(cell) == b.filled(cell) || (!differs[cell] && (a.counts.empty() || b.counts.empty())))
      continue;
    ++(a.filled(cell) ? result.filledOnlyInA : result.filledOnlyInB);
  }
  result.relative = relativeDifference(a, b);
  judgeCells(a, b, result);
  return result;
}

}  // namespace voxelscope
