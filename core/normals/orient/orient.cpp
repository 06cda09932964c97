#include "core/normals/orient/orient.hpp"

#include "core/geometry/point_tree.hpp"
#include "core/normals/orient/leanings.hpp"
#include "core/normals/orient/sign_solver.hpp"

namespace voxelscope {
namespace {

constexpr std::uint32_t kNeighbours = 8;
constexpr std::uint32_t kSettled = ~0U;

/// Positive if the two normals are on the same side of their surface.
float agreement(const Voxel& a, const Voxel& b, float spacing) {
  const Vec3f offset = b.centroid - a.centroid;
  const float squared = dot(offset, offset);
  const float cosine = cosineAcross(a, b);
  const float weight = cosine * cosine * cosine / (1 + squared / (9 * spacing * spacing));
  const float trust = a.status() == Status::Ok && b.status() == Status::Ok ? 1 : 0.3F;
  return std::isfinite(weight) ? trust * weight : 0;
}

/// Settles the leanings that are open, so that neighbours agree.
void makeConsistent(Leanings& leanings, std::span<const Voxel> voxels, double spacing, const Task& task) {
  std::vector<std::uint32_t> withNormals;
  bool anyOpen = false;
  for (std::uint32_t i = 0; i < voxels.size(); ++i) {
    if (!voxels[i].hasNormal()) continue;
    withNormals.push_back(i);
    anyOpen = anyOpen || std::abs(leanings[i]) < 1;
  }
  if (!anyOpen) return;
  PointTree tree;
  tree.build(
      withNormals.size(), [&](std::size_t i) { return voxels[withNormals[i]].centroid; }, spacing);
  const TreeView view = tree.view();

  // In the tree's order, one search finds in the cache what the last one read.
  std::vector<std::uint32_t> open;
  std::vector<std::uint32_t> nodes(voxels.size(), kSettled);
  for (const TreePoint& point : std::span(view.points, view.count)) {
    const std::uint32_t voxel = withNormals[point.index];
    if (std::abs(leanings[voxel]) >= 1) continue;
    nodes[voxel] = open.size();
    open.push_back(voxel);
  }
  std::vector<float> bias(open.size());
  std::vector<SignLink> links(open.size() * (kNeighbours + 1));
  const auto linkUp = [&](std::size_t node) {
    task.throwIfCancelled();
    const Voxel& voxel = voxels[open[node]];
    // Where nothing else decides, a surface keeps the side that most of it has, which faces the viewpoint.
    bias[node] = leanings[open[node]] + 1e-5F;
    std::array<Neighbour, kNeighbours + 1> nearest{};
    // A search that starts with a bound is quicker, and on a whole surface this one is wide enough.
    std::uint32_t found = view.nearest(voxel.centroid, nearest.size(),
                                       static_cast<float>(6 * spacing * spacing), nearest.data());
    if (found < nearest.size())
      found = view.nearest(voxel.centroid, nearest.size(), TreeView::kAnyDistance, nearest.data());
    for (std::uint32_t k = 0; k < found; ++k) {
      const std::uint32_t other = withNormals[nearest[k].index()];
      const float weight =
          other == open[node] ? 0 : agreement(voxel, voxels[other], static_cast<float>(spacing));
      if (nodes[other] == kSettled) {
        bias[node] += leanings[other] > 0 ? weight : -weight;
      } else {
        // Most pairs are found from both ends.
        links[node * nearest.size() + k] = {static_cast<std::uint32_t>(node), nodes[other], weight / 2};
      }
    }
  };
  parallelForItems(open.size(), linkUp, 512);
  std::erase_if(links, [](const SignLink& link) { return link.weight == 0; });

  const std::vector<std::int8_t> signs = chooseSigns(std::move(bias), std::move(links), task);
  for (std::size_t node = 0; node < open.size(); ++node) leanings[open[node]] = signs[node];
}

Leanings alongTheVertical(const NormalsResult& result) {
  Leanings leanings(result.voxels.size());
  parallelForItems(leanings.size(), [&](std::size_t i) {
    const Voxel& voxel = result.voxels[i];
    leanings[i] = dot(voxel.normal, localVertical(result.position(voxel)).as<float>());
  });
  return leanings;
}

Leanings leaningsOf(const NormalsResult& result, const Cloud& cloud, const OrientationPlan& plan,
                    const Task& task) {
  if (!plan.shape && plan.scans.empty()) return alongTheVertical(result);
  Leanings leanings = plan.shape ? leaningsByShape(result, plan, task) : Leanings(result.voxels.size());
  if (!plan.scans.empty()) addSensorLeanings(leanings, result, cloud, plan, task);
  makeConsistent(leanings, result.voxels, voxelSpacing(result, plan), task);
  return leanings;
}

}  // namespace

void orientNormals(NormalsResult& result, const Cloud& cloud, const OrientationPlan& plan, const Task& task) {
  result.oriented = plan.applied;
  if (result.counts.validNormals == 0) return;
  const Leanings leanings = leaningsOf(result, cloud, plan, task);
  parallelForItems(leanings.size(), [&](std::size_t i) {
    if (leanings[i] < 0) result.voxels[i].normal = -result.voxels[i].normal;
  });
}

}  // namespace voxelscope
