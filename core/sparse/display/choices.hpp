#pragma once

#include "core/display/map_choices.hpp"
#include "core/sparse/site.hpp"

#include <optional>

// What the user chose to see of a sparse net, as plain values, so that a study can hold it.
namespace voxelscope {

enum class SiteColouring { Norm, Channel, Error, Gradient };
enum class SparsePane { Input, Output, Map };
enum class LayerMeasure { Sites, Occupancy, Pairs, MultiplyAdds, Memory, Time, Error, BackwardTime };

struct SparseChoices {
  /// From 0.
  std::size_t layer = 0;
  std::int32_t frame = 0;
  SiteColouring colouring = SiteColouring::Norm;
  std::size_t channel = 0;
  bool marksNew = true;
  bool rawCloud = true;
  /// Of the layer's output.
  std::optional<Site> selected = {};
  /// Follows the selection back to the net's input, which the first pane then shows.
  bool traces = false;
  MapLook mapLook = MapLook::PrincipalComponents;
  MapViewport viewport = {};
  LayerMeasure measure = LayerMeasure::Sites;
  std::optional<SparsePane> maximised = {};

  friend bool operator==(const SparseChoices&, const SparseChoices&) = default;
};

}  // namespace voxelscope
