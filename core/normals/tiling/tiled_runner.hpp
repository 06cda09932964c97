#pragma once

#include "core/normals/backend.hpp"

namespace voxelscope {

using PrepareRunner = std::function<std::unique_ptr<NormalsRunner>(CloudPtr cloud, int threads)>;

/// Gives a backend the cloud one tile of about `tilePoints` at a time, so that its memory is bounded. If the
/// backend is exact, as `cpu` is, the result has the same bits as from the whole cloud.
std::unique_ptr<NormalsRunner> prepareTiled(PrepareRunner prepareTile, CloudPtr cloud, int threads,
                                            std::size_t tilePoints);

}  // namespace voxelscope
