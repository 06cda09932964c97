#pragma once

#include "app/gui/bev/bev_state.hpp"
#include "app/gui/shell/request_panel.hpp"

namespace voxelscope {

/// The input's facts, and every setting that changes a map.
class ComputePanel : public RequestPanel<BevState, BevReport> {
public:
  explicit ComputePanel(BevState& state);

private:
  void addInput();
  void addMethod();
  void addFeatures();
  void addGrid();
  void addDepths();
  void addHeights();
  void addSide(std::size_t side);
  void addFusion();
};

}  // namespace voxelscope
