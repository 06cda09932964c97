#pragma once

#include "app/gui/shell/choices.hpp"
#include "core/display/bev/choices.hpp"

namespace voxelscope {

using BevDisplay = SharedChoices<BevChoices>;

}  // namespace voxelscope
