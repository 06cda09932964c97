#pragma once

#include "core/bev/settings.hpp"
#include "core/io/tensor_files.hpp"
#include "core/map/map.hpp"

namespace voxelscope {

/// [C, y, x], placed around the middle of the settings' grid. A square one spans its range.
BevMap finishedMap(Tensor features, const BevSettings& settings);

/// A file's [C, y, x] or [1, C, y, x]. Throws Error naming the file.
Tensor readMapTensor(const std::string& path, std::vector<std::string>& warnings,
                     const TensorFiles& files = {});

}  // namespace voxelscope
