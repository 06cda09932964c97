#pragma once

#include "core/base/parameter.hpp"
#include "core/sparse/request.hpp"

namespace voxelscope {

inline constexpr BoundParameter<SparseRequest, std::size_t> kSiteBudgetParameter{
    {"site_budget", "--site-budget", "Site budget", "", 0, 1e9,
     "Flag a layer with more active sites in a frame. 0 sets no limit.", Parameter::Steps::Whole},
    &SparseRequest::siteBudget};

template <class Value = double>
using SparseParameter = BoundParameter<SparseRequest, Value>;

inline constexpr std::array kVoxelCapParameters{
    SparseParameter<std::size_t>{
        {"max_points_per_voxel", "--max-points-per-voxel", "Max points", "", 0, 1e9,
         "Keep at most this many points per voxel, in file order. 0 keeps all.", Parameter::Steps::Whole},
        &SparseRequest::mostPoints},
    SparseParameter<std::size_t>{
        {"max_voxels", "--max-voxels", "Max voxels", "", 0, 1e9,
         "Keep at most this many voxels per frame, in the order they get a point. 0 keeps all.",
         Parameter::Steps::Whole},
        &SparseRequest::mostVoxels}};

inline constexpr SparseParameter<std::string> kFieldsParameter{
    {.key = "fields",
     .flag = "--fields",
     .label = "Features",
     .help = "The fields whose means are the features; a number gives a constant. By default x, y, z and any "
             "intensity.",
     .form = "NAME,..."},
    &SparseRequest::fields};

inline constexpr SparseParameter<> kToleranceParameter{
    {"tolerance", "--tolerance", "Tolerance", "", 0, 1e9,
     "The relative error above which a layer counts as different. On the command line it defaults to "
     "--max-relative."},
    &SparseRequest::tolerance};

inline constexpr auto kPlantedMistakes = std::to_array<Choice<PlantedMistake>>(
    {{PlantedMistake::None, "none", "None", "Side B runs the net as it is."},
     {PlantedMistake::Layout, "layout", "Wrong layout",
      "It reads spconv 1's weights as if they were spconv 2's."},
     {PlantedMistake::Flipped, "flipped", "Flipped kernel", "It convolves where it should correlate."},
     {PlantedMistake::Swapped, "swapped", "x and z swapped", "It takes the kernel's axes as x, y, z."}});

inline constexpr SparseParameter<PlantedMistake> kPlantParameter{
    {.key = "plant",
     .flag = "--plant",
     .label = "B's mistake",
     .help = "Put a deliberate bug in one layer of side B, to practise finding it."},
    &SparseRequest::planted,
    nullptr,
    kPlantedMistakes};

inline constexpr SparseParameter<std::size_t> kPlantLayerParameter{
    {"plant_layer", "--plant-layer", "In layer", "", 0, kMostLayers,
     "The layer with that mistake, from 1; with 0 the middle convolution.", Parameter::Steps::Whole},
    &SparseRequest::plantedLayer,
    [](const SparseRequest& request) { return request.planted != PlantedMistake::None; }};

inline bool goesBackward(const SparseRequest& request) {
  return request.backward;
}

inline constexpr std::tuple kBackwardParameters{
    SparseParameter<bool>{{.key = "backward",
                           .flag = "--backward",
                           .label = "Run backward too",
                           .help = "Compute the gradients of the input and of every weight."},
                          &SparseRequest::backward},
    SparseParameter<std::string>{
        {.key = "gradient",
         .flag = "--gradient",
         .label = "Gradient",
         .help = "Of the last layer's features, in their saved order; by default all ones.",
         .form = "G.npy"},
        &SparseRequest::gradient,
        goesBackward},
    SparseParameter<>{{"loss_scale", "--loss-scale", "Loss scale", "", 1e-9, 1e12,
                       "What gradients are multiplied by while they are float16."},
                      &SparseRequest::lossScale,
                      goesBackward},
    SparseParameter<>{{"card_memory", "--card-memory", "VRAM", "GB", 0.01, 1e4,
                       "The GPU memory that a training batch must fit in."},
                      &SparseRequest::cardGigabytes,
                      goesBackward}};

/// The grid and the net are not here: they are inputs, which come from files or are suggested from the
/// points.
inline constexpr auto kSparseParameters =
    std::tuple_cat(kVoxelCapParameters,
                   std::tuple(kFieldsParameter, kSiteBudgetParameter, kToleranceParameter, kPlantParameter,
                              kPlantLayerParameter),
                   kBackwardParameters);

}  // namespace voxelscope
