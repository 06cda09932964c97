#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

std::unique_ptr<NormalsRunner> preparePcl(CloudPtr cloud, int threads);
std::unique_ptr<NormalsRunner> preparePclOmp(CloudPtr cloud, int threads);

}  // namespace voxelscope
