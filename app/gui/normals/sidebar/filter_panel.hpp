#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QFrame>

class QLabel;
class QLineEdit;

namespace voxelscope {

class ViewState;

/// Chooses the points that are computed.
class FilterPanel : public QFrame {
  Q_OBJECT

public:
  FilterPanel(NormalsState& state, const ViewState& view);

signals:
  void rejected(const QString& reason);

private:
  void apply();
  void showFilter();

  NormalsState& m_state;
  QLineEdit* m_classes;
  QLineEdit* m_ranges;
  QLineEdit* m_box;
  QLabel* m_count;
};

}  // namespace voxelscope
