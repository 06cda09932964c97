#pragma once

#include "app/gui/bev/bev_display.hpp"
#include "app/gui/bev/bev_state.hpp"
#include "app/gui/shell/request_panel.hpp"

namespace voxelscope {

/// What it takes to match a trained model: its framework's rules, its crop, and the networks on either side.
class RulesPanel : public RequestPanel<BevState, BevReport> {
public:
  RulesPanel(BevState& state, BevDisplay& display);

private:
  void addConvention();
  void addName(const QString& label, const char* name, const QString& tooltip, const QString& usual,
               std::string FrameSources::*member, const Applies& applies);
  void addHead(BevDisplay& display);
};

}  // namespace voxelscope
