#pragma once

#include "core/base/buffer.hpp"
#include "core/geometry/box.hpp"

#include <array>
#include <optional>
#include <vector>

namespace voxelscope {

struct Mesh {
  /// Its corners run anticlockwise around the normal.
  using Face = std::array<std::uint32_t, 3>;

  Buffer<Vec3d> vertices;
  Buffer<Face> faces;

  /// Its length is twice the face's area.
  Vec3d normalOf(const Face& face) const {
    return cross(vertices[face[1]] - vertices[face[0]], vertices[face[2]] - vertices[face[0]]);
  }
};

/// Finds the face that is nearest to a point. It refers to the mesh, whose faces must all have an area.
class FaceTree {
public:
  struct Hit {
    double distance;
    std::uint32_t face;
  };

  explicit FaceTree(const Mesh& mesh);

  const Box<double>& bounds() const { return m_boxes[1]; }
  std::optional<Hit> nearest(Vec3d point, double within) const;

private:
  void build(std::size_t node, std::size_t begin, std::size_t end);
  void search(std::size_t node, std::size_t begin, std::size_t end, Vec3d point, Hit& best) const;

  const Mesh& m_mesh;
  std::vector<std::uint32_t> m_order;
  /// Node 1 is the root, and node n has the children 2n and 2n + 1, each with half of its faces.
  std::vector<Box<double>> m_boxes;
};

}  // namespace voxelscope
