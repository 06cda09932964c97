#pragma once

#include "core/base/buffer.hpp"
#include "core/geometry/tree_view.hpp"
#include "core/normals/cpu/simd.hpp"

namespace voxelscope {

/// The points of a tree that lie near a box, laid out for SIMD.
class NearbyPoints {
public:
  /// Lists those whose squared distance from the box is at most `limit`. It gives up, and returns false, at
  /// over `most`.
  bool gather(const TreeView& tree, const Box<float>& box, float limit, std::size_t most = SIZE_MAX);

  Candidates candidates() const { return {m_x.data(), m_y.data(), m_z.data(), m_count}; }
  std::uint32_t indexOf(std::size_t candidate) const { return floatBits(m_indexBits[candidate]); }

private:
  void makeRoomForLeaf();

  std::size_t m_count = 0;
  Buffer<float> m_x, m_y, m_z, m_indexBits;
};

}  // namespace voxelscope
