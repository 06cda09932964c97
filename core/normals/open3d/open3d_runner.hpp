#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

std::unique_ptr<NormalsRunner> prepareOpen3d(CloudPtr cloud, int threads);

}  // namespace voxelscope
