#pragma once

#include "core/sparse/report/report.hpp"

namespace voxelscope {

/// Side B from an archive with NAME.features and NAME.indices for any of the layers, and perhaps for the
/// input. Side A must have run. Throws Error naming the file and the key.
SparseRun readSavedLayers(SparseReport& report, const Task& task);

/// Side A's input and every layer's output, in that form. The path must end in .npz.
void saveLayers(const SparseReport& report, const std::string& path);
/// See namedGradients(). Throws Error if side A has none.
void saveGradients(const SparseReport& report, const std::string& path);

}  // namespace voxelscope
