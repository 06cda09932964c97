#include "core/normals/open3d/python.hpp"

namespace voxelscope {

const Python& open3dPython() {
  static const Python python =
      findPython("open3d", "Open3D", "apt install python3-open3d or pip install open3d");
  return python;
}

}  // namespace voxelscope
