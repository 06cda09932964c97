#pragma once

#include "app/gui/normals/selection.hpp"

#include <QFrame>

class QLabel;
class QPushButton;

namespace voxelscope {

class LegendStrip;
class TableLabel;

/// Says why the selected voxel has the normal that it has, and steps through the worst. It shows only while
/// it has something to say.
class Inspector : public QFrame {
public:
  Inspector(NormalsState& state, Selection& selection, const ViewState& view);

  /// For a place that is always on show.
  QWidget* makeNextButton();

private:
  QLayout* makeHeader();
  QLayout* makeTools();
  void showSelection();
  void showState();

  NormalsState& m_state;
  Selection& m_selection;
  const ViewState& m_view;
  QAction* m_previous = nullptr;
  QAction* m_next = nullptr;
  QAction* m_fly = nullptr;
  QAction* m_clear = nullptr;
  QPushButton* m_measure = nullptr;
  QPushButton* m_flip = nullptr;
  QPushButton* m_undo = nullptr;
  /// Why the sides differ, as a whole.
  QLabel* m_diagnosis;
  QLabel* m_angle;
  QLabel* m_distance;
  QLabel* m_cause;
  QLabel* m_sentence;
  LegendStrip* m_key;
  TableLabel* m_table;
};

}  // namespace voxelscope
