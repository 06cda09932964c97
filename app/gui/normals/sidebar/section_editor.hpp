#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;

namespace voxelscope {

class ViewState;

/// A slab through the cloud, seen face on so that its normals show in profile.
class SectionEditor : public QWidget {
public:
  SectionEditor(const NormalsState& state, ViewState& view);

private:
  /// Through the camera's pivot.
  void cutAcross(int entry);
  void takeNumbers();
  void showSection();

  const NormalsState& m_state;
  ViewState& m_view;
  QFormLayout* m_form;
  QCheckBox* m_on;
  QComboBox* m_across;
  QLineEdit* m_position;
  QLineEdit* m_thickness;
};

}  // namespace voxelscope
