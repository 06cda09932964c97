#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

std::unique_ptr<NormalsRunner> prepareCpu(CloudPtr cloud, int threads);

}  // namespace voxelscope
