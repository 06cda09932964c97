#pragma once

#include "core/normals/compare/comparison.hpp"

namespace voxelscope {

/// Most tools turn normals towards a viewpoint, as PCL does. Where the normals of side `given` do, they are
/// not flipped for differing from an automatic orientation, and this counts the flips afresh: those that do
/// not face that viewpoint. It leaves a comparison as it is if that does not explain its flips.
///
/// `expected` is the other side as the automatic rule orients it, which for a backend is that side itself.
void allowForPclsRule(Comparison& comparison, const NormalsResult& a, const NormalsResult& b,
                      std::size_t given, const NormalsResult& expected);

}  // namespace voxelscope
