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
    parseNumbers,
    numbersText};
inline constexpr BevParameter<bool> kAlongGroundParameter{
    {.key = "along_ground",
     .flag = "--along-ground",
     .label = "Tilt with the ground",
     .help = "For fast-bev, tilt the given heights with the ground, as the default level is."},
    &BevSettings::alongGround,
    hasMethod<BevMethod::FastBev>};

inline constexpr auto kConventions = std::to_array<Choice<Convention>>(
    {{Convention::Own, "own", "Voxelscope's",
      "Samples at the centres of their pixels and depth steps, in the LiDAR's frame."},
     {Convention::Lss, "lss", "LSS", "Lift, Splat, Shoot."},
     {Convention::BevDet, "bevdet", "BEVDet", "BEVDet 2 and later, with BEVPoolv2."},
     {Convention::BevFusion, "bevfusion", "BEVFusion", "MIT's BEVFusion, before it halves the map."},
     {Convention::FastBev, "fast-bev", "Fast-BEV", "Its model M0, with four levels."}});
inline constexpr BevParameter<Convention> kConventionParameter{
    {.key = "convention",
     .flag = "--convention",
     .label = "Rules",
     .help = "A framework's method, rules and usual grid, each of which can then be changed."},
    &BevSettings::convention,
    nullptr,
    kConventions};

inline constexpr auto kDepthRules = std::to_array<Choice<DepthRule>>(
    {{DepthRule::Middle, "middle", "Step centre", "In the middle of each step."},
     {DepthRule::Start, "start", "Step start", "At the start of each step, as torch.arange gives."}});
inline constexpr auto kPixelRules = std::to_array<Choice<PixelRule>>(
    {{PixelRule::Middle, "middle", "Patch centre", "In the middle of the pixels that it covers."},
     {PixelRule::Ends, "ends", "End to end",
      "Evenly from the first pixel to the last, as torch.linspace gives."}});
inline constexpr auto kMapFrames = std::to_array<Choice<MapFrame>>(
    {{MapFrame::Lidar, "lidar", "LiDAR", "The LiDAR's."},
     {MapFrame::Ego, "ego", "Ego", "The vehicle's, by the rig's lidar_to_ego."}});
inline constexpr auto kCellRoundings = std::to_array<Choice<CellRounding>>(
    {{CellRounding::Floor, "floor", "Down", "Down."},
     {CellRounding::Truncate, "truncate", "Towards zero",
      "Towards zero, so the first cells along x, y and z are twice as deep."}});
inline constexpr auto kMapAxes = std::to_array<Choice<MapAxes>>(
    {{MapAxes::YX, "yx", "[C, y, x]", "[C, y, x]."}, {MapAxes::XY, "xy", "[C, x, y]", "[C, x, y]."}});

inline constexpr auto kLifts = hasMethod<BevMethod::LiftMax, BevMethod::LiftSum>;
inline constexpr auto kUsesCameras = hasMethod<BevMethod::LiftMax, BevMethod::LiftSum, BevMethod::FastBev>;

/// These two place a finished map too.
inline constexpr std::tuple kMapLayoutParameters{
    BevParameter<std::vector<double>>{{.key = "grid",
                                       .flag = "--grid",
                                       .label = "Extent",
                                       .help = "The grid's sides in metres, in place of the range.",
                                       .form = "XMIN,XMAX,YMIN,YMAX"},
                                      &BevSettings::extent,
                                      nullptr,
                                      {},
                                      parseNumbers,
                                      numbersText},
    BevParameter<MapAxes>{{.key = "axes",
                           .flag = "--axes",
                           .label = "Axes",
                           .help = "Of maps that are read, saved or given to a head."},
                          &BevSettings::axes,
                          nullptr,
                          kMapAxes}};

/// What frameworks differ in.
inline constexpr std::tuple kBevRuleParameters{
    BevParameter<MapFrame>{{.key = "map_frame",
                            .flag = "--map-frame",
                            .label = "Frame",
                            .help = "The frame that the grid lies in."},
                           &BevSettings::frame,
                           nullptr,
                           kMapFrames},
    BevParameter<DepthRule>{{.key = "depth_rule",
                             .flag = "--depth-rule",
                             .label = "Depths",
                             .help = "Where a depth sample lies."},
                            &BevSettings::depthRule,
                            kLifts,
                            kDepthRules},
    BevParameter<PixelRule>{{.key = "pixel_rule",
                             .flag = "--pixel-rule",
                             .label = "Pixels",
                             .help = "Where a feature lies in its image."},
                            &BevSettings::pixelRule,
                            kLifts,
                            kPixelRules},
    BevParameter<CellRounding>{{.key = "rounding",
                                .flag = "--rounding",
                                .label = "Rounding",
                                .help = "How a sample's place becomes a cell."},
                               &BevSettings::rounding,
                               kLifts,
                               kCellRoundings},
    BevParameter<std::vector<double>>{
        {.key = "resize",
         .flag = "--resize",
         .label = "Resize",
         .help = "The factor that images were resized by before the network, or one for each camera.",
         .form = "FACTOR"},
        &BevSettings::resize,
        kUsesCameras,
        {},
        parseNumbers,
        numbersText},
    BevParameter<std::vector<double>>{
        {.key = "crop",
         .flag = "--crop",
         .label = "Crop",
         .help = "The part of the resized image that the network sees, or four numbers for each camera.",
         .form = "LEFT,TOP,WIDTH,HEIGHT"},
        &BevSettings::crop,
        kUsesCameras,
        {},
        parseNumbers,
        numbersText}};

inline constexpr auto kBevParameters = std::tuple_cat(
    std::tuple(kConventionParameter, kBevMethodParameter), kBevGridParameters, kMapLayoutParameters,
    kBevRuleParameters,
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

inline constexpr auto kProviders = std::to_array<Choice<Provider>>(
    {{Provider::Best, "auto", "Automatic",
      "ONNX Runtime's CUDA provider if it works, or else its CPU one, or else OpenCV."},
     {Provider::Cpu, "cpu", "CPU", "ONNX Runtime on the CPU."},
     {Provider::Cuda, "cuda", "CUDA", "ONNX Runtime's CUDA provider."},
     {Provider::TensorRt, "tensorrt", "TensorRT",
      "Its TensorRT provider, which may take minutes to build an engine."},
     {Provider::OpenCv, "opencv", "OpenCV", "OpenCV on the CPU."}});

inline constexpr SourceParameter<Provider> kProviderParameter{
    {.key = "provider",
     .flag = "--provider",
     .label = "Run on",
     .help = "Where the backbone and the head run."},
    &FrameSources::provider,
    nullptr,
    kProviders};

/// Where the features and the depth weights come from, and what follows the map.
inline constexpr std::tuple kSourceParameters{
    SourceParameter<>{{.key = "features",
                       .flag = "--features",
                       .label = "Features",
                       .help = "[cameras, C, h, w] as .npy or .npz, spanning the images or their crops; by "
                               "default their colour and a filter bank.",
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
    SourceParameter<>{{.key = "input",
                       .flag = "--backbone-input",
                       .label = "Input",
                       .help = "Which input takes the images, if the backbone has several.",
                       .form = "NAME"},
                      &FrameSources::input},
    SourceParameter<>{{.key = "depth_output",
                       .flag = "--backbone-weights",
                       .label = "Depth output",
                       .help = "For lift-sum, the backbone's output that holds the depth weights.",
                       .form = "NAME"},
                      &FrameSources::depthOutput},
    SourceParameter<>{{.key = "head",
                       .flag = "--head",
                       .label = "Head",
                       .help = "A network that takes side A's map as [1, C, rows, columns].",
                       .form = "MODEL.onnx"},
                      &FrameSources::head},
    SourceParameter<>{{.key = "head_input",
                       .flag = "--head-input",
                       .label = "Its input",
                       .help = "Which input takes the map, if the head has several.",
                       .form = "NAME"},
                      &FrameSources::headInput},
    SourceParameter<>{{.key = "head_outputs",
                       .flag = "--head-output",
                       .label = "Its outputs",
                       .help = "The head's outputs to compute; by default all.",
                       .form = "NAME,..."},
                      &FrameSources::headOutputs},
    kProviderParameter,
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
