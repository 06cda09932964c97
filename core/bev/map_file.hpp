#pragma once

#include "core/bev/settings.hpp"
#include "core/io/tensor_files.hpp"
#include "core/map/map.hpp"

namespace voxelscope {

/// With XY, the last two axes change places. That turns [C, y, x] into a file's order, and back.
Tensor inAxes(const Tensor& tensor, MapAxes axes);

/// A file's tensor, on the settings' grid. It spans their extent if they have one, or if it is square their
/// range; any other is placed around the middle. Throws Error with the cause.
BevMap finishedMap(const Tensor& stored, const BevSettings& settings);

/// A file's map, or with `levels` above 1 Fast-BEV's volume, without any leading axis of 1. Throws Error
/// naming the file.
Tensor readMapTensor(const std::string& path, std::vector<std::string>& warnings,
                     const TensorFiles& files = {}, std::size_t levels = 1);

}  // namespace voxelscope
