#pragma once

#include "app/gui/bev/bev_display.hpp"
#include "app/gui/bev/bev_state.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace voxelscope {

class ParameterSlider;

/// Nudges one camera at a time.
class RigPanel : public QWidget {
  Q_OBJECT
public:
  RigPanel(BevState& state, BevDisplay& display);

signals:
  void saveWanted();
  void checkWanted();

private:
  void nudge(const std::function<void(Nudge&)>& change);
  void showRig();

  BevState& m_state;
  BevDisplay& m_display;
  QComboBox* m_camera;
  QLabel* m_facts;
  std::vector<ParameterSlider*> m_sliders;
  QCheckBox* m_bUnnudged;
  QPushButton* m_reset;
};

}  // namespace voxelscope
