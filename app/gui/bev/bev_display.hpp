#pragma once

#include "app/gui/shell/choices.hpp"
#include "core/bev/display/choices.hpp"

namespace voxelscope {

using BevDisplay = SharedChoices<BevChoices>;

}  // namespace voxelscope
