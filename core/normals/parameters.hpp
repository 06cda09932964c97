#pragma once

#include "core/normals/settings.hpp"

namespace voxelscope {

inline constexpr BoundParameter<NormalsSettings, Method> kMethodParameter{
    {.key = "method", .flag = "--method", .label = "Method", .help = "How a voxel's neighbours are chosen."},
    &NormalsSettings::method,
    nullptr,
    kMethods};

inline constexpr BoundParameter<NormalsSettings, Orientation> kOrientParameter{
    {.key = "orient",
     .flag = "--orient",
     .label = "Facing",
     .help = "What normals face; by default auto.",
     .form = "TO"},
    &NormalsSettings::orientation,
    nullptr,
    {},
    parseOrientation,
    orientationText};

/// The settings that are no numbers.
inline constexpr std::tuple kNormalsChoices{kMethodParameter, kOrientParameter};

inline constexpr auto kAllNormalsParameters = std::tuple_cat(kNormalsParameters, kNormalsChoices);

}  // namespace voxelscope
