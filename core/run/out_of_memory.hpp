#pragma once

#include "core/base/error.hpp"

namespace voxelscope {

/// On the device, or pinned.
class OutOfMemory : public Error {
public:
  using Error::Error;
};

}  // namespace voxelscope
