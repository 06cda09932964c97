#pragma once

#include "app/gui/normals/normals_session.hpp"
#include "core/display/cloud_layer.hpp"
#include "core/display/error_histogram.hpp"
#include "core/display/voxel_layers.hpp"

#include <QWidget>

namespace voxelscope {

class Pane;
class ViewState;

/// The raw cloud, side A's voxels and the angle to side B. Each pane's layer is made by a job of its own.
class NormalsPanes : public QWidget {
  Q_OBJECT
public:
  NormalsPanes(const NormalsSession& session, ViewState& view);

  void setGlyph(Glyph glyph);
  void setArrowDensity(std::size_t oneIn);
  bool busy() const;

signals:
  void maximisedChanged(bool maximised);
  void histogramReady(const voxelscope::Histogram& histogram);
  void failed(const QString& reason);

private:
  struct Slot {
    Pane* pane = nullptr;
    JobQueue jobs;
  };

  void setUpPane(Slot& slot, const QString& name, const QString& choiceTooltip,
                 void (NormalsPanes::*redraw)());
  void toggleMaximised(Pane* chosen);
  void showInput();
  void showState();
  void showMessages();
  void draw(Slot& slot, std::function<LayerPtr(const Job&)> makeLayer);
  void drawCloud();
  void drawVoxels();
  void drawErrors();

  const NormalsSession& m_session;
  ViewState& m_view;
  VoxelStyle m_style;
  std::vector<CloudColouring> m_colourings;
  /// What the second and third panes show, which may be older than the session's report.
  NormalsResultPtr m_result;
  NormalsSession::ReportPtr m_compared;
  Pane* m_maximised = nullptr;
  Slot m_cloud;
  Slot m_voxels;
  Slot m_errors;
};

}  // namespace voxelscope
