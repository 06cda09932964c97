#pragma once

#include "core/display/map_choices.hpp"
#include "core/io/tensor_files.hpp"
#include "core/study/common_schema.hpp"

// What the studies of the workspaces with tensors share. See common_schema.hpp.
namespace voxelscope {

constexpr MapLook lastOf(MapLook) {
  return MapLook::Samples;
}

template <class Io, class View>
void describeView(Io& io, View& view) {
  describeScene(io, view.camera, view.options);
  io("choices", view.choices);
  io("results_tab", view.resultsTab);
  io("sidebar_tab", view.sidebarTab);
  constexpr double kClosestZoom = 0x1p24;  // More than scrolling allows on the longest grid.
  if constexpr (Io::kReads) io.require(view.choices.viewport.zoom <= kClosestZoom, "the map's zoom");
}

template <class Io>
void describe(Io& io, Tensor& tensor) {
  io("shape", tensor.shape);
  io("values", tensor.values);
  if constexpr (Io::kReads) {
    double count = 1;
    for (const std::size_t extent : tensor.shape) count *= static_cast<double>(extent);
    io.require(count == static_cast<double>(tensor.values.size()), "a tensor's shape");
  }
}

template <class Io>
void describe(Io& io, TensorFiles::Entry& entry) {
  io("path", entry.path);
  io("recipe", entry.recipe);
  io("stamp", entry.stamp);
  io("tensor", entry.tensor);
  io("warnings", entry.warnings);
}

}  // namespace voxelscope
