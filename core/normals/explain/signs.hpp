#pragma once

#include "core/normals/explain/rows.hpp"

namespace voxelscope::explaining {

/// Says which way the rows face, unless that is as ours do. With `comparable`, their normals are near ours
/// but for their signs.
std::optional<Explanation> explainSigns(const Reference& reference, const Rows& rows, bool comparable);

}  // namespace voxelscope::explaining
