#include "core/normals/cpu/nearby_points.hpp"

#include <algorithm>
#include <bit>

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/normals/cpu/nearby_points.cpp"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include "core/normals/cpu/packing-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Copies those of a whole leaf's points that lie near the box, and returns how many.
std::size_t copyNear(const TreePoint* leaf, const Box<float>& box, float limit,
                     const std::array<float*, 4>& to) {
  const PackedFloats f;
  const auto squaredGap = [&](hn::Vec<decltype(f)> values, int axis) HWY_ATTR {
    const auto gap = hn::Max(
        hn::Max(hn::Sub(values, hn::Set(f, box.max[axis])), hn::Sub(hn::Set(f, box.min[axis]), values)),
        hn::Zero(f));
    return hn::Mul(gap, gap);
  };
  std::size_t count = 0;
  for (std::size_t i = 0; i < TreeView::kLeafPoints; i += hn::Lanes(f)) {
    hn::Vec<decltype(f)> x, y, z, index;
    hn::LoadInterleaved4(f, &leaf[i].position.x, x, y, z, index);
    const Packer near(
        hn::Le(hn::Add(hn::Add(squaredGap(x, 0), squaredGap(y, 1)), squaredGap(z, 2)), hn::Set(f, limit)));
    near.store(x, f, to[0] + count);
    near.store(y, f, to[1] + count);
    near.store(z, f, to[2] + count);
    near.store(index, f, to[3] + count);
    count += near.count();
  }
  return count;
}

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(copyNear);

void NearbyPoints::makeRoomForLeaf() {
  if (const std::size_t needed = m_count + TreeView::kLeafPoints + kSimdPadding; m_x.size() < needed) {
    for (Buffer<float>* column : {&m_x, &m_y, &m_z, &m_indexBits}) column->resize(2 * needed);
  }
}

bool NearbyPoints::gather(const TreeView& tree, const Box<float>& box, float limit, std::size_t most) {
  limit = std::min(limit, TreeView::kAnyDistance);
  m_count = 0;
  makeRoomForLeaf();
  for (std::uint32_t node = 1; m_count <= most;) {
    const Vec3f gap =
        highest(highest(tree.boxes[node].min - box.max, box.min - tree.boxes[node].max), Vec3f{});
    const bool near = dot(gap, gap) <= limit;
    if (near && node < tree.firstLeaf) {
      node *= 2;
      continue;
    }
    if (near) {
      const std::span points(tree.points + tree.leafBegin(node), tree.points + tree.leafEnd(node));
      std::array<TreePoint, TreeView::kLeafPoints> filledUp;
      const bool whole = points.size() == filledUp.size();
      if (!whole)
        std::fill(std::ranges::copy(points, filledUp.begin()).out, filledUp.end(),
                  TreePoint{{INFINITY, 0, 0}, 0});
      m_count += HWY_DYNAMIC_DISPATCH(copyNear)(
          whole ? points.data() : filledUp.data(), box, limit,
          {&m_x[m_count], &m_y[m_count], &m_z[m_count], &m_indexBits[m_count]});
      makeRoomForLeaf();
    }
    // Up past every right child, and across.
    node >>= std::countr_one(node);
    if (node++ == 0) break;
  }
  for (Buffer<float>* axis : {&m_x, &m_y, &m_z}) std::fill_n(&(*axis)[m_count], kSimdPadding, INFINITY);
  return m_count <= most;
}

}  // namespace voxelscope
#endif
