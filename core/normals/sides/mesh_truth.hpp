#pragma once

#include "core/base/task.hpp"
#include "core/cloud/input.hpp"
#include "core/geometry/mesh.hpp"

namespace voxelscope {

/// A mesh as the truth for one input.
class MeshTruth {
public:
  /// Throws Error, naming the file, if it cannot be read or does not lie on the input.
  MeshTruth(const std::string& path, const Input& input, const Task& task);

  /// In the input's working coordinates.
  const std::shared_ptr<const Mesh>& mesh() const { return m_mesh; }
  /// A point that is farther from the mesh belongs to something else.
  double reach() const { return m_reach; }
  /// A sentence if the mesh lies near the input and yet seems to be shifted.
  const std::string& doubt() const { return m_doubt; }

  /// The nearest face's normal, if one is within reach.
  std::optional<Vec3f> normalAt(Vec3d position) const;

private:
  std::shared_ptr<const Mesh> m_mesh;
  FaceTree m_tree;
  double m_reach = 0;
  std::string m_doubt;
};

}  // namespace voxelscope
