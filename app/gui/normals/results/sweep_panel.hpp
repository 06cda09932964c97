#pragma once

#include "app/gui/normals/sweeper.hpp"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace voxelscope {

class LegendStrip;
class TileGrid;
class XyChart;

/// Voxel size by radius as tiles, beside error against time. A click on either loads that setting into side
/// A.
class SweepPanel : public QFrame {
  Q_OBJECT
public:
  SweepPanel(NormalsState& state, Sweeper& sweeper);

signals:
  void rejected(const QString& reason);

private:
  QWidget* makeControls();
  Measure measure() const;
  void start();
  void suggestSetting();
  void load(std::size_t tile);
  void showPlan();
  void showMeasures();
  void showSweep();

  NormalsState& m_state;
  Sweeper& m_sweeper;
  QLineEdit* m_voxels;
  QLineEdit* m_reaches;
  QLabel* m_reachLabel;
  QComboBox* m_measure;
  QComboBox* m_value;
  QCheckBox* m_everyMethod;
  TileGrid* m_tiles;
  LegendStrip* m_legend;
  XyChart* m_chart;
  QLabel* m_text;
  /// Suggest was pressed, and waits for the sweep to end.
  bool m_suggesting = false;
  std::optional<Suggestion> m_suggestion;
};

}  // namespace voxelscope
