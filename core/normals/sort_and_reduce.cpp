#include "core/normals/sort_and_reduce.hpp"

#include "core/normals/lattice.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

using std::to_string;

std::string shortText(Vec3d v) {
  return fmt::format("{:.2f}, {:.2f}, {:.2f}", v.x, v.y, v.z);
}

}  // namespace

std::optional<SortAndReduce> sortAndReduce(const Cloud& cloud, double voxel) {
  if (cloud.points.size() > SortAndReduce::kMostPoints || cloud.finitePoints == 0 || !(voxel > 0))
    return std::nullopt;
  const Lattice lattice(voxel, cloud.origin);
  const auto indexOf = [&](std::size_t i) { return lattice.indexOf(lattice.toFrame(cloud.points[i])); };
  Box<float> occupied;
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (isFinite(cloud.points[i])) occupied.add(indexOf(i));
  }
  const Vec3f span = occupied.size();
  if (!(span.x + span.y + span.z < 1e6F)) return std::nullopt;

  SortAndReduce steps;
  const auto across = span.as<std::uint64_t>() + Vec3<std::uint64_t>{1, 1, 1};
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (!isFinite(cloud.points[i])) continue;
    const auto cell = (indexOf(i) - occupied.min).as<int>();
    steps.keyed.push_back({i, cloud.position(i), cell, cell.x + across.x * (cell.y + across.y * cell.z)});
  }
  steps.sorted = steps.keyed;
  std::ranges::stable_sort(steps.sorted, {}, &SortAndReduce::Entry::key);
  for (const SortAndReduce::Entry& entry : steps.sorted) {
    if (steps.runs.empty() || steps.runs.back().key != entry.key) steps.runs.push_back({entry.key, {}, 0});
    steps.runs.back().sum = steps.runs.back().sum + entry.position;
    ++steps.runs.back().points;
  }
  return steps;
}

Table keysTable(const SortAndReduce& steps) {
  Table table{{"point", "x, y, z", "cell", "key"}};
  for (const SortAndReduce::Entry& entry : steps.keyed)
    table.push_back({to_string(entry.point), shortText(entry.position),
                     fmt::format("{}, {}, {}", entry.cell.x, entry.cell.y, entry.cell.z),
                     to_string(entry.key)});
  return table;
}

Table sortedTable(const SortAndReduce& steps) {
  Table table{{"places", "key", "points"}};
  std::size_t first = 0;
  for (const SortAndReduce::Run& run : steps.runs) {
    std::string points;
    for (std::size_t i = first; i < first + run.points; ++i)
      points += (i > first ? ", " : "") + to_string(steps.sorted[i].point);
    table.push_back({to_string(first) + (run.points > 1 ? " to " + to_string(first + run.points - 1) : ""),
                     to_string(run.key), points});
    first += run.points;
  }
  return table;
}

Table sumsTable(const SortAndReduce& steps) {
  Table table{{"key", "sum of x, y, z", "count"}};
  for (const SortAndReduce::Run& run : steps.runs)
    table.push_back({to_string(run.key), shortText(run.sum), to_string(run.points)});
  return table;
}

Table centroidsTable(const SortAndReduce& steps) {
  Table table{{"key", "centroid"}};
  for (const SortAndReduce::Run& run : steps.runs)
    table.push_back({to_string(run.key), shortText(run.sum / static_cast<double>(run.points))});
  return table;
}

}  // namespace voxelscope
