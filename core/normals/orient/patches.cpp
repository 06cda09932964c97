#include "core/normals/orient/patches.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/orient/consistency_steps.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace voxelscope {
namespace {

constexpr std::uint32_t kLinks = 9;

struct Link {
  std::uint32_t other = 0;
  /// 1 on the same side, -1 on the other, and 0 where the two say nothing of each other.
  int side = 0;
};

/// Only stable normals that are nearly parallel count, or one stray would join a flipped patch to the rest.
int sideOf(const Voxel& a, const Voxel& b) {
  if (a.status() != Status::Ok || b.status() != Status::Ok) return 0;
  const float cosine = cosineAcross(a, b);
  return cosine > 0.85F ? 1 : (cosine < -0.85F ? -1 : 0);
}

std::vector<Link> linksOf(const NormalsResult& result, const PointTree& tree, const Task& task) {
  std::vector<Link> links(result.voxels.size() * kLinks);
  const TreeView view = tree.view();
  const auto link = [&](std::size_t place) {
    task.throwIfCancelled();
    const TreePoint point = view.points[place];
    std::array<Neighbour, kLinks> nearest{};
    const std::uint32_t found = view.nearest(point.position, kLinks, TreeView::kAnyDistance, nearest.data());
    for (std::uint32_t k = 0; k < found; ++k)
      links[std::size_t{point.index} * kLinks + k] = {
          nearest[k].index(), sideOf(result.voxels[point.index], result.voxels[nearest[k].index()])};
  };
  parallelForItems(view.count, link, 512);
  return links;
}

std::vector<std::uint32_t> rootsOf(const std::vector<Link>& links) {
  std::vector<std::uint32_t> roots(links.size() / kLinks);
  std::iota(roots.begin(), roots.end(), 0);
  const auto find = [&](std::uint32_t voxel) {
    while (roots[voxel] != voxel) voxel = roots[voxel] = roots[roots[voxel]];
    return voxel;
  };
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i].side <= 0) continue;
    const std::uint32_t a = find(static_cast<std::uint32_t>(i / kLinks));
    const std::uint32_t b = find(links[i].other);
    roots[std::max(a, b)] = std::min(a, b);
  }
  for (std::uint32_t voxel = 0; voxel < roots.size(); ++voxel) roots[voxel] = find(voxel);
  return roots;
}

}  // namespace

Patches findPatches(const NormalsResult& result, const Task& task) {
  const std::vector<Link> links = linksOf(result, PointTree(result.voxels, result.settings.voxel), task);
  Patches patches{rootsOf(links), std::vector<bool>(result.voxels.size())};
  std::vector<std::int64_t> sizes(result.voxels.size());
  for (const std::uint32_t root : patches.roots) ++sizes[root];

  // From the largest down, each patch takes the side that its seams with larger ones give it.
  using Rank = std::pair<std::int64_t, std::uint32_t>;
  std::map<Rank, std::vector<std::uint32_t>> largerAcrossSeams;
  for (std::size_t i = 0; i < links.size(); ++i) {
    if (links[i].side >= 0) continue;
    const auto rankOf = [&](std::size_t voxel) {
      return Rank(-sizes[patches.roots[voxel]], patches.roots[voxel]);
    };
    const Rank a = rankOf(i / kLinks);
    const Rank b = rankOf(links[i].other);
    if (a != b) largerAcrossSeams[std::max(a, b)].push_back(std::min(a, b).second);
  }
  for (const auto& [rank, larger] : largerAcrossSeams)
    patches.opposed[rank.second] =
        2 * std::ranges::count_if(larger, [&](std::uint32_t root) { return !patches.opposed[root]; }) >
        std::ssize(larger);
  for (std::size_t voxel = 0; voxel < patches.roots.size(); ++voxel)
    patches.opposed[voxel] = patches.opposed[patches.roots[voxel]];
  return patches;
}

NormalsResultPtr withPatchesFlipped(const NormalsResult& result, std::span<const Vec3d> places,
                                    const Task& task) {
  const auto flipped = std::make_shared<NormalsResult>(result);
  const PointTree tree(result.voxels, result.settings.voxel);
  std::vector<Link> links = linksOf(result, tree, task);
  for (const Vec3d place : places) {
    task.throwIfCancelled();
    const auto nearest =
        tree.closest((place - result.origin).as<float>(), kRadiusInVoxels * result.settings.voxel);
    if (!nearest) {
      flipped->notes.emplace_back("A flip has no voxel near it, and was passed over.");
      continue;
    }
    const std::vector<std::uint32_t> roots = rootsOf(links);
    const auto inPatch = [&, root = roots[nearest->index()]](std::size_t voxel) {
      return roots[voxel] == root;
    };
    for (std::size_t i = 0; i < roots.size(); ++i) {
      if (inPatch(i)) flipped->voxels[i].normal = -flipped->voxels[i].normal;
    }
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (inPatch(i / kLinks) != inPatch(links[i].other)) links[i].side = -links[i].side;
    }
  }
  return flipped;
}

}  // namespace voxelscope
