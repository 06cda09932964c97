#pragma once

#include "app/gui/normals/normals_session.hpp"
#include "core/display/layer.hpp"

#include <QScrollArea>

class QComboBox;
class QFormLayout;
class QLabel;

namespace voxelscope {

class ElidedLabel;
class ParameterSlider;
class ViewState;

/// Facts about the input, the settings, the two backends, and how things are drawn.
class NormalsSidebar : public QScrollArea {
  Q_OBJECT
public:
  NormalsSidebar(NormalsSession& session, ViewState& view);

signals:
  void glyphChosen(voxelscope::Glyph glyph);
  void arrowDensityChosen(std::size_t oneIn);
  void rejected(const QString& reason);

private:
  void addHeading(const QString& text);
  void addSettings();
  void addBackends();
  void addDisplay(ViewState& view);
  QComboBox* addChoice(const QString& label, const QString& name, const QString& tooltip);
  void showInput();
  void showSettings();

  NormalsSession& m_session;
  QFormLayout* m_form;
  ElidedLabel* m_name;
  QLabel* m_facts;
  QLabel* m_ratio;
  std::vector<ParameterSlider*> m_sliders;
};

}  // namespace voxelscope
