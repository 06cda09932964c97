#pragma once

#include "core/io/mesh_reader.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

/// A mesh's vertices. Or if the options ask, points spread evenly over its faces, each with its face's
/// normal.
RawCloud readMeshAsCloud(MeshFormat format, std::string_view bytes, const ReadOptions& options = {});

}  // namespace voxelscope
