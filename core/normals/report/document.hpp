#pragma once

#include "core/normals/study/study.hpp"
#include "core/report/page.hpp"

namespace voxelscope {

Page pageOf(const Study& study);

}  // namespace voxelscope
