#pragma once

#include "app/gui/bev/panes/map_panes.hpp"
#include "widgets/bev/camera_view.hpp"

#include <QSplitter>

namespace voxelscope {

class Pane;
class ViewState;

/// Lays out the camera strip, the map with its probe, the other panes and the results.
class BevPanes : public QSplitter {
public:
  BevPanes(const BevContext& context, ViewState& view, QWidget* results);

  std::vector<PaneFrame*> visiblePanes() const;
  /// Null while it is not on show.
  const CameraView* strip() const { return m_stripCard->isHidden() ? nullptr : m_strip; }

private:
  void linkCameras();
  void linkScene();
  void showInput();
  void showMarks();
  void arrange();

  BevContext m_context;
  ViewState& m_view;
  CameraView* m_strip;
  QFrame* m_stripCard;
  MapPane* m_map;
  Pane* m_scene;
  DifferencePane* m_difference;
  FramedView<CameraView>* m_camera;
  QWidget* m_results;
  QWidget* m_left;
  QSplitter* m_right;
  /// What the 3D camera was last fitted to.
  double m_range = 0;
  std::vector<Stroke> m_rigMarks;
};

}  // namespace voxelscope
