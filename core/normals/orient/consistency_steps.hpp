#pragma once

#include "core/geometry/tree_view.hpp"
#include "core/normals/orient/sign_solver.hpp"
#include "core/normals/voxel.hpp"

// The steps that make neighbours' signs agree. Each does the same for every item, and writes only that item's
// own values. So the CPU and the GPU run the same code, and the order of their threads cannot change a bit.
namespace voxelscope {

/// The cosine between two normals, without what each has along the line between them. So the two faces of a
/// thin wall say nothing of each other.
VOXELSCOPE_SHARED float cosineAcross(const Voxel& a, const Voxel& b) {
  const Vec3f offset = b.centroid - a.centroid;
  const float squared = dot(offset, offset);
  return dot(a.normal, b.normal) -
         (squared > 0 ? dot(offset, a.normal) * dot(offset, b.normal) / squared : 0);
}

namespace consistency {

/// Positive if the two nodes should have the same sign.
struct alignas(8) Link {
  std::uint32_t node;
  float weight;
};

/// Voxels whose signs are open, or patches of them. Each has room for `width` links, and a weight of 0 ends
/// them.
struct Graph {
  std::uint32_t nodes;
  std::uint32_t width;
  float* bias;
  Link* allLinks;

  template <class Visit>
  VOXELSCOPE_SHARED void forEachLink(std::uint32_t node, const Visit& visit) const {
    const Link* own = linksOf(node);
    for (std::uint32_t i = 0; i < width && own[i].weight != 0; ++i) visit(own[i]);
  }
  VOXELSCOPE_SHARED Link* linksOf(std::uint32_t node) const { return allLinks + std::size_t{node} * width; }
};

VOXELSCOPE_SHARED std::uint32_t scrambled(std::uint32_t node) {
  node = (node ^ node >> 16U) * 0x7feb352dU;
  node = (node ^ node >> 15U) * 0x846ca68bU;
  return node ^ node >> 16U;
}

/// Once these flags have been summed, they number the voxels that have a normal and those that are open.
struct FlagVoxels {
  const Voxel* voxels;
  float* leanings;
  std::uint32_t* members;
  std::uint32_t* nodes;

  VOXELSCOPE_SHARED void operator()(std::uint32_t i) const {
    members[i] = voxels[i].hasNormal() ? 1 : 0;
    nodes[i] = std::fabs(leanings[i]) < 1 ? members[i] : 0;
  }
};

struct ListFlagged {
  const std::uint32_t* numbers;
  std::uint32_t* list;

  VOXELSCOPE_SHARED void operator()(std::uint32_t i) const {
    if (numbers[i + 1] > numbers[i]) list[numbers[i]] = i;
  }
};

/// Links an open voxel to its nearest. Those that are settled add to its bias.
struct LinkVoxels {
  static constexpr std::uint32_t kNeighbours = 8;

  FlagVoxels numbered;
  /// The voxel of each of the tree's indices.
  const std::uint32_t* listed;
  TreeView tree;
  float spacing;
  Graph graph;

  VOXELSCOPE_SHARED float agreement(const Voxel& a, const Voxel& b, float squared) const {
    const float cosine = cosineAcross(a, b);
    const float weight = cosine * cosine * cosine / (1 + squared / (9 * spacing * spacing));
    const float trust = a.status() == Status::Ok && b.status() == Status::Ok ? 1 : 0.3F;
    return std::isfinite(weight) ? trust * weight : 0;
  }

  /// By places in the tree, so that one search finds in the cache what the last one read.
  VOXELSCOPE_SHARED void operator()(std::uint32_t place) const {
    const auto [voxels, leanings, members, nodes] = numbered;
    const std::uint32_t own = listed[tree.points[place].index];
    if (nodes[own + 1] == nodes[own]) return;
    const Voxel voxel = voxels[own];
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array is not for device code.
    Neighbour nearest[kNeighbours + 1];
    // A search that starts with a bound is quicker, and on a whole surface this one is wide enough.
    std::uint32_t found = tree.nearest(voxel.centroid, kNeighbours + 1, 6 * spacing * spacing, nearest);
    if (found <= kNeighbours)
      found = tree.nearest(voxel.centroid, kNeighbours + 1, TreeView::kAnyDistance, nearest);
    // Where nothing else decides, a surface keeps the side that most of it has, which faces the viewpoint.
    float bias = leanings[own] + 1e-5F;
    Link* links = graph.linksOf(nodes[own]);
    std::uint32_t count = 0;
    // Taking the heap apart gives an order that does not depend on the tree.
    for (; found > 0; --found) {
      const std::uint32_t other = listed[nearest[0].index()];
      const float weight = other == own ? 0 : agreement(voxel, voxels[other], nearest[0].squared());
      TreeView::replaceFarthest(nearest, found - 1, nearest[found - 1]);
      if (nodes[other + 1] == nodes[other]) {
        bias += leanings[other] > 0 ? weight : -weight;
      } else if (weight != 0 && count < kNeighbours) {
        links[count++] = {nodes[other], weight};
      }
    }
    for (; count < kNeighbours; ++count) links[count] = {};
    graph.bias[nodes[own]] = bias;
  }
};

/// A node joins the neighbour that gains most among those that outrank it, unless that gains far less than
/// its best would. Ranks are as good as random, so the trees that this makes are small, and have no loops.
struct ChooseParents {
  Graph graph;
  /// Each weight is the sign against the parent.
  Link* parents;
  std::uint32_t* roots;

  VOXELSCOPE_SHARED void operator()(std::uint32_t node) const {
    float most = 0;
    float chosenGain = 0;
    Link chosen{node, 1};
    graph.forEachLink(node, [&](Link link) {
      const float gain = gainOf(link.weight, graph.bias[node], graph.bias[link.node]);
      most = greater(most, gain);
      if (gain <= chosenGain || scrambled(link.node) < scrambled(node)) return;
      chosenGain = gain;
      chosen = {link.node, link.weight > 0 ? 1.0F : -1.0F};
    });
    parents[node] = chosenGain >= 0.6F * most ? chosen : Link{node, 1};
    roots[node] = parents[node].node == node ? 1 : 0;
  }
};

/// Each node's patch and its sign against that patch's, with the pairs that will be sorted into lists of
/// members.
struct FindPatches {
  ChooseParents trees;
  Link* patches;
  std::uint32_t* keys;
  std::uint32_t* members;

  VOXELSCOPE_SHARED void operator()(std::uint32_t node) const {
    Link root{node, 1};
    while (trees.parents[root.node].node != root.node)
      root = {trees.parents[root.node].node, root.weight * trees.parents[root.node].weight};
    patches[node] = {trees.roots[root.node], root.weight};
    keys[node] = patches[node].node;
    members[node] = node;
  }
};

/// Adds up the biases of a patch's members, and their links to each other patch. It is called for every
/// member, and the first of each patch does the work.
struct MergePatches {
  static constexpr std::uint32_t kWidth = 16;

  Graph fine;
  const Link* patches;
  const std::uint32_t* keys;
  const std::uint32_t* members;
  Graph coarse;

  VOXELSCOPE_SHARED void operator()(std::uint32_t first) const {
    const std::uint32_t patch = keys[first];
    if (first > 0 && keys[first - 1] == patch) return;
    // NOLINTBEGIN(modernize-avoid-c-arrays): std::array is not for device code.
    Link sums[kWidth];
    std::uint32_t count = 0;
    float bias = 0;
    for (std::uint32_t i = first; i < fine.nodes && keys[i] == patch; ++i) {
      const float sign = patches[members[i]].weight;
      bias += sign * fine.bias[members[i]];
      fine.forEachLink(members[i], [&](Link link) {
        const Link other = patches[link.node];
        if (other.node == patch) return;
        std::uint32_t place = 0;
        while (place < count && sums[place].node != other.node) ++place;
        if (place == kWidth) return;
        if (place == count) sums[count++] = {other.node, 0};
        sums[place].weight += sign * other.weight * link.weight;
      });
    }
    // NOLINTEND(modernize-avoid-c-arrays)
    coarse.bias[patch] = bias;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (sums[i].weight != 0) coarse.linksOf(patch)[kept++] = sums[i];
    }
    for (; kept < kWidth; ++kept) coarse.linksOf(patch)[kept] = {};
  }
};

struct InheritSigns {
  const Link* patches;
  const float* ofPatches;
  float* signs;

  VOXELSCOPE_SHARED void operator()(std::uint32_t node) const {
    signs[node] = patches[node].weight * ofPatches[patches[node].node];
  }
};

/// Flips the nodes whose bias and neighbours are against them. Half may move in a round, or two neighbours
/// could swap signs for ever.
struct SettleSigns {
  Graph graph;
  const float* before;
  float* after;
  std::uint32_t round;

  VOXELSCOPE_SHARED void operator()(std::uint32_t node) const {
    float pull = 0;
    if (((scrambled(node) >> round / 2) + round) % 2 == 0) {
      pull = graph.bias[node];
      graph.forEachLink(node, [&](Link link) { pull += link.weight * before[link.node]; });
    }
    after[node] = pull * before[node] < 0 ? -before[node] : before[node];
  }
};

struct WriteSigns {
  FlagVoxels numbered;
  const float* signs;

  VOXELSCOPE_SHARED void operator()(std::uint32_t i) const {
    if (numbered.nodes[i + 1] > numbered.nodes[i]) numbered.leanings[i] = signs[numbered.nodes[i]];
  }
};

}  // namespace consistency
}  // namespace voxelscope
