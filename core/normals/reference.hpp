#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

std::unique_ptr<NormalsRunner> prepareReference(CloudPtr cloud, int threads);

}  // namespace voxelscope
