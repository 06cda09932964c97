#pragma once

#include "core/bev/frame.hpp"

namespace voxelscope {

template <class Value = double>
using BevParameter = BoundParameter<BevSettings, Value>;

template <BevMethod... kUsers>
bool hasMethod(const BevSettings& settings) {
  return ((settings.method == kUsers) || ...);
}

inline constexpr BevParameter<BevMethod> kBevMethodParameter{
    {.key = "method",
     .flag = "--method",
     .label = "Method",
     .help = "How the input becomes a map; by default lift-max, or lidar with no cameras."},
    &BevSettings::method,
    nullptr,
    kBevMethods};

inline constexpr std::array kBevGridParameters{
    BevParameter<>{{"range", "--range", "Range", "m", 1e-3, 1e6,
                    "The grid reaches this far from the LiDAR along x and y."},
                   &BevSettings::range},
    BevParameter<>{{"cell", "--cell", "Cell size", "m", 1e-5, 1e6, "Edge of the square cells."},
                   &BevSettings::cell},
    BevParameter<>{
        {"z_min", "--z-min", "Lowest z", "m", -1e6, 1e6, "Samples and points below this are left out."},
        &BevSettings::zMin},
    BevParameter<>{
        {"z_max", "--z-max", "Highest z", "m", -1e6, 1e6, "Samples and points from here up are left out."},
        &BevSettings::zMax}};

inline constexpr BevParameter<std::vector<DepthSegment>> kDepthsParameter{
    {.key = "depths",
     .flag = "--depths",
     .label = "Segments",
     .help = "Samples along each ray, in metres of depth.",
     .form = "FROM:TO:COUNT,..."},
    &BevSettings::depths,
    hasMethod<BevMethod::LiftMax, BevMethod::LiftSum>,
    {},
    parseDepths,
    depthsText};
inline constexpr BevParameter<std::vector<double>> kHeightsParameter{
    {.key = "heights",
     .flag = "--heights",
     .label = "Levels",
     .help = "For fast-bev, the z of each level; by default the ground's.",
     .form = "Z,..."},
    &BevSettings::heights,
    hasMethod<BevMethod::FastBev>,
    {},
    parseHeights,
    heightsText};
inline constexpr BevParameter<bool> kAlongGroundParameter{
    {.key = "along_ground",
     .flag = "--along-ground",
     .label = "Tilt with the ground",
     .help = "For fast-bev, tilt the given heights with the ground, as the default level is."},
    &BevSettings::alongGround,
    hasMethod<BevMethod::FastBev>};

inline constexpr auto kBevParameters = std::tuple_cat(
    std::tuple(kBevMethodParameter), kBevGridParameters,
    std::tuple(kDepthsParameter, kHeightsParameter, kAlongGroundParameter,
               BevParameter<bool>{{.key = "centred",
                                   .flag = "--centred",
                                   .label = "Project cell centres",
                                   .help = "For fast-bev. Fast-BEV itself projects a cell's corner, which "
                                           "shifts its map by half a cell against the LiDAR's."},
                                  &BevSettings::centred,
                                  hasMethod<BevMethod::FastBev>}));

template <class Value = std::string>
using SourceParameter = BoundParameter<FrameSources, Value>;

/// Where the features and the depth weights come from.
inline constexpr std::tuple kSourceParameters{
    SourceParameter<>{{.key = "features",
                       .flag = "--features",
                       .label = "Features",
                       .help = "float32 [cameras, C, h, w], spanning the whole images; by default their "
                               "colour and a filter bank.",
                       .form = "IN.npy"},
                      &FrameSources::features},
    SourceParameter<>{{.key = "backbone",
                       .flag = "--backbone",
                       .label = "Backbone",
                       .help = "A network that takes [1, 3, rows, columns] and gives [1, C, h, w].",
                       .form = "IN.onnx"},
                      &FrameSources::backbone},
    SourceParameter<>{{.key = "output",
                       .flag = "--backbone-output",
                       .label = "Output",
                       .help = "Which output holds the features, if the backbone has several.",
                       .form = "NAME"},
                      &FrameSources::output},
    SourceParameter<bool>{{.key = "colour_alone",
                           .flag = "--colour",
                           .label = "Colour alone",
                           .help = "The images' colour alone, without the filter bank."},
                          &FrameSources::colourAlone},
    SourceParameter<std::optional<PixelSize>>{
        {.key = "size",
         .flag = "--size",
         .label = "Size",
         .help = "The size of the filter bank's output (by default 64 rows) or of the backbone's input "
                 "(256x704).",
         .form = "ROWSxCOLUMNS"},
        &FrameSources::size,
        nullptr,
        {},
        [](std::string_view text) { return std::optional(parsePixelSize(text)); },
        [](const std::optional<PixelSize>& size) { return size ? pixelSizeText(*size) : std::string(); }},
    SourceParameter<>{{.key = "weights",
                       .flag = "--weights",
                       .label = "Weights",
                       .help = "For lift-sum, [cameras, depths, h, w]; by default from the sweep.",
                       .form = "IN.npy"},
                      &FrameSources::weights}};

}  // namespace voxelscope
