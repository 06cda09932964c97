// The half of voxel_grid.hpp that turns points into sites and features.

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/sparse/voxel_grid.hpp"
#include "core/timing/lap.hpp"

#include <fmt/core.h>
#include <tbb/parallel_sort.h>

namespace voxelscope {
namespace {

constexpr std::uint64_t kNoKey = ~0ULL;

/// A key and a point, for the points in the grid, by key and then in the file's order.
using Keyed = std::vector<std::pair<std::uint64_t, std::size_t>>;

Keyed keyPoints(const Cloud& cloud, std::int32_t batch, const VoxelGrid& grid, const SiteSpace& space) {
  // In float32, as spconv does it: scans have many points exactly on a border, which float64 would move.
  const Vec3f low = (grid.range.min - cloud.origin).as<float>();
  const Vec3f size = grid.voxel.as<float>();
  Keyed keyed(cloud.points.size());
  parallelForItems(keyed.size(), [&](std::size_t i) {
    Vec3i cell{};
    for (int axis = 0; axis < 3; ++axis) {
      const float index = std::floor((cloud.points[i][axis] - low[axis]) / size[axis]);
      cell[axis] = index >= 0 && index <= kMostCellsAlong ? static_cast<std::int32_t>(index) : -1;
    }
    const Site site{batch, cell.z, cell.y, cell.x};
    keyed[i] = {space.contains(site) ? space.keyOf(site) : kNoKey, i};
  });
  std::erase_if(keyed, [](const auto& entry) { return entry.first == kNoKey; });
  tbb::parallel_sort(keyed.begin(), keyed.end());
  return keyed;
}

/// A point's value in one channel.
using Channel = std::function<double(std::size_t point)>;

Channel positionOf(const Cloud& cloud, int axis, Vec3d origin) {
  return
      [&cloud, axis, from = origin[axis]](std::size_t point) { return cloud.position(point)[axis] - from; };
}

Channel valuesOf(const Field& field) {
  return [&field](std::size_t point) { return field[point]; };
}

/// The intensity; or for an array with no names, which was made to be a net's input, every further column.
std::vector<Channel> furtherChannels(const Cloud& cloud) {
  if (const Field* intensity = cloud.intensity()) return {valuesOf(*intensity)};
  std::vector<Channel> unnamed;
  for (const Field& field : cloud.fields) {
    if (field.name.starts_with("column ")) unnamed.push_back(valuesOf(field));
  }
  return unnamed;
}

Channel channelNamed(const Cloud& cloud, const std::string& name, Vec3d origin) {
  std::vector<std::string> known{"x", "y", "z"};
  if (const auto axis = std::ranges::find(known, name); axis != known.end())
    return positionOf(cloud, static_cast<int>(axis - known.begin()), origin);
  if (const auto constant = parseNumber(name)) return [value = *constant](std::size_t) { return value; };
  for (const Field& field : cloud.fields) {
    if (lowerCase(known.emplace_back(field.name)) == name) return valuesOf(field);
  }
  if (name == "intensity" && cloud.intensity() != nullptr) return valuesOf(*cloud.intensity());
  throw Error(cloud.name() + ": it has no field " + inQuotes(name) + "; it has " +
              printable(listed(known, "and")));
}

std::vector<Channel> channelsOf(const Cloud& cloud, const std::string& names, bool further, Vec3d origin) {
  std::vector<Channel> channels;
  for (const std::string_view name : split(names.empty() ? std::string_view("x,y,z") : names, ','))
    channels.push_back(channelNamed(cloud, lowerCase(trimmed(name)), origin));
  if (further) std::ranges::copy(furtherChannels(cloud), std::back_inserter(channels));
  if (channels.size() > kMostChannels) throw Error(fmt::format("a point has over {} values", kMostChannels));
  return channels;
}

using Voxel = std::span<const Keyed::value_type>;

/// Each with the points that the rules keep, which it adds to the counts.
std::vector<Voxel> keptVoxels(const Keyed& keyed, const VoxelRules& rules, Voxelised& counts) {
  std::vector<Voxel> voxels;
  std::vector<std::size_t> firstPoints;
  for (auto first = keyed.begin(); first != keyed.end(); first += std::ssize(voxels.back())) {
    voxels.emplace_back(first, std::find_if(first, keyed.end(),
                                            [&](const auto& entry) { return entry.first != first->first; }));
    if (rules.mostVoxels > 0) firstPoints.push_back(first->second);
  }
  if (firstPoints.size() > rules.mostVoxels) {
    const auto tooLate = firstPoints.begin() + static_cast<std::ptrdiff_t>(rules.mostVoxels);
    std::ranges::nth_element(firstPoints, tooLate);
    counts.droppedVoxels += std::erase_if(voxels, [&](Voxel voxel) {
      counts.overVoxelCap += voxel[0].second >= *tooLate ? voxel.size() : 0;
      return voxel[0].second >= *tooLate;
    });
  }
  for (Voxel& voxel : voxels) {
    const std::size_t all = voxel.size();
    if (rules.mostPoints > 0) voxel = voxel.first(std::min(all, rules.mostPoints));
    counts.used += voxel.size();
    counts.overPointCap += all - voxel.size();
  }
  return voxels;
}

/// Returns how many of the values were not finite.
std::size_t addMean(Voxel voxel, const Channel& channel, Buffer<float>& features) {
  double total = 0;
  std::size_t known = 0;
  for (const auto& [key, point] : voxel) {
    const double value = channel(point);
    total += std::isfinite(value) ? value : 0;
    known += std::isfinite(value) ? 1 : 0;
  }
  features.push_back(known > 0 ? static_cast<float>(total / static_cast<double>(known)) : 0);
  return voxel.size() - known;
}

}  // namespace

Voxelised voxelise(const std::vector<CloudPtr>& frames, const VoxelGrid& grid, const VoxelRules& rules,
                   const Task& task) {
  const Stopwatch watch;
  const SiteSpace space{static_cast<std::int32_t>(frames.size()), grid.shape()};
  if (space.cells() > kMostSparseCells)
    throw Error(fmt::format("the grid has over {:.0e} cells", kMostSparseCells));
  const bool alike = std::ranges::all_of(frames, [&](const CloudPtr& cloud) {
    return furtherChannels(*cloud).size() == furtherChannels(*frames[0]).size();
  });

  Voxelised result;
  auto sites = std::make_shared<Buffer<Site>>();
  Buffer<float> features;
  std::vector<Channel> channels(3);
  std::size_t unknown = 0;
  for (std::int32_t batch = 0; batch < space.batches; ++batch) {
    task.report("Voxelising", 1.0 * batch / space.batches);
    const Cloud& cloud = *frames[batch];
    channels = channelsOf(cloud, rules.fields, alike && rules.fields.empty(), frames[0]->origin);
    const Keyed keyed = keyPoints(cloud, batch, grid, space);
    for (const Voxel voxel : keptVoxels(keyed, rules, result)) {
      sites->push_back(space.siteOf(voxel[0].first));
      for (const Channel& channel : channels) unknown += addMean(voxel, channel, features);
    }
    result.nonFinite += cloud.nonFinitePoints();
    result.outOfRange += cloud.finitePoints - keyed.size();
  }
  if (sites->size() > kMostSites) throw Error("there are over " + formatCount(kMostSites, "voxel"));
  if (!alike && rules.fields.empty())
    result.warnings.emplace_back("Not every frame has an intensity, so it is no feature.");
  if (unknown > 0)
    result.warnings.push_back((rules.fields.empty() ? "The intensity" : "A field") +
                              (" is not finite at " + formatCount(unknown, "point")) +
                              ". Means leave those out, and are 0 where there is no other.");
  result.tensor = makeSparseTensor(space, sites, {{sites->size(), channels.size()}, std::move(features)});
  result.ms = watch.ms();
  return result;
}

}  // namespace voxelscope
