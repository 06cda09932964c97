#pragma once

#include "core/base/parameter.hpp"
#include "core/sparse/request.hpp"

namespace voxelscope {

inline constexpr BoundParameter<SparseRequest, std::size_t> kSiteBudgetParameter{
    {"site_budget", "--site-budget", "Site budget", "", 0, 1e9,
     "Flag a layer with more active sites in a frame. 0 sets no limit.", Parameter::Steps::Whole},
    &SparseRequest::siteBudget};

/// The grid and the net are not here: they are inputs, which come from files or are suggested from the
/// points.
inline constexpr std::tuple kSparseParameters{kSiteBudgetParameter};

}  // namespace voxelscope
