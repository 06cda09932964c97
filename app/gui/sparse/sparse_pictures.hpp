#pragma once

#include "app/gui/sparse/sparse_state.hpp"
#include "core/display/map_picture.hpp"
#include "core/sparse/display/site_layer.hpp"

namespace voxelscope {

/// Turns the report and the choices into what the panes draw, off the UI thread, and keeps the choices within
/// what the report has. A picture is null when there is nothing to show.
class SparsePictures : public QObject {
  Q_OBJECT
public:
  SparsePictures(const SparseState& state, SparseDisplay& display, RedrawWatch& redraws);

  bool busy() const { return m_scenes.busy() || m_map.busy(); }
  /// The last report in which side A had run. It may be null.
  const SparseReportPtr& shown() const { return m_shown; }
  /// Whether that is the answer to the present request.
  bool current() const { return m_shown && m_shown == m_state.report(); }
  const SiteProbePtr& probe() const { return m_probe; }

signals:
  /// The first result for an input.
  void firstShown();
  void scenesReady(const voxelscope::LayerPtr& input, const voxelscope::LayerPtr& output);
  void mapReady(const voxelscope::MapPicturePtr& picture, const QString& title);
  void failed(const QString& reason);

private:
  void clear();
  void takeReport();
  void takeChoices();
  /// The choices, for a report that may have fewer layers or frames than the request.
  SparseChoices fitted() const;
  void drawScenes();
  void drawMap();

  const SparseState& m_state;
  SparseDisplay& m_display;
  RedrawWatch& m_redraws;
  SparseReportPtr m_shown;
  SiteProbePtr m_probe;
  JobQueue m_scenes;
  JobQueue m_map;
};

}  // namespace voxelscope
