#pragma once

#include "app/gui/normals/selection.hpp"

#include <QFrame>

class QLabel;

namespace voxelscope {

class LegendStrip;
class TableLabel;

/// Says why the selected voxel has the normal that it has, and steps through the worst.
class Inspector : public QFrame {
public:
  Inspector(const NormalsState& state, Selection& selection, const ViewState& view);

private:
  QLayout* makeHeader();
  void showSelection();
  void showState();

  const NormalsState& m_state;
  Selection& m_selection;
  const ViewState& m_view;
  QAction* m_previous = nullptr;
  QAction* m_next = nullptr;
  QAction* m_fly = nullptr;
  QAction* m_clear = nullptr;
  QLabel* m_angle;
  QLabel* m_cause;
  QLabel* m_sentence;
  LegendStrip* m_key;
  TableLabel* m_table;
};

}  // namespace voxelscope
