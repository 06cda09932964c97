#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;

namespace voxelscope {

class ParameterSlider;

/// One side's method, the numbers that it uses, and what its normals face. B's controls have a B after their
/// names.
class SettingsEditor : public QWidget {
  Q_OBJECT
public:
  SettingsEditor(NormalsState& state, std::size_t side);

signals:
  void rejected(const QString& reason);

private:
  const NormalsSettings& settings() const { return m_state.request().sides.at(m_side).settings; }
  QString named(std::string_view name) const;
  void addMethod();
  void addSliders();
  void addRatio();
  void addOrientation();
  void setOrientation(const Orientation& orientation);
  void centreSliders();
  void showSettings();
  void showRule();

  NormalsState& m_state;
  std::size_t m_side;
  QFormLayout* m_form;
  QComboBox* m_method = nullptr;
  std::vector<ParameterSlider*> m_sliders;
  QCheckBox* m_linked = nullptr;
  QCheckBox* m_everyPoint = nullptr;
  QComboBox* m_facing = nullptr;
  QLineEdit* m_point = nullptr;
  QLabel* m_rule = nullptr;
};

}  // namespace voxelscope
