#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace voxelscope {

class RangeSlider;
class ViewState;

/// How things are drawn, and the clipping box.
class DisplayPanel : public QFrame {
public:
  DisplayPanel(const NormalsState& state, ViewState& view);

private:
  void addLook();
  void addClipping();
  QCheckBox* addSwitch(const QString& text, const QString& name, const QString& tooltip,
                       bool DisplayChoices::*choice);

  void setClipping(bool on);
  void showView();

  const NormalsState& m_state;
  ViewState& m_view;
  QFormLayout* m_form;
  QComboBox* m_glyph;
  QComboBox* m_arrows;
  QComboBox* m_up;

  QCheckBox* m_clips;
  std::array<RangeSlider*, 3> m_ranges{};
};

}  // namespace voxelscope
