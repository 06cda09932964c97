#pragma once

#include "app/gui/bev/bev_state.hpp"

#include <QWidget>

class QFormLayout;
class QLineEdit;

namespace voxelscope {

class ParameterSlider;

/// The input's facts, and every setting that changes a map.
class ComputePanel : public QWidget {
public:
  explicit ComputePanel(BevState& state);

private:
  using Applies = std::function<bool(const BevReport&)>;

  /// The row is on show where it applies, and `show` then brings it up to date.
  void addRow(const QString& label, QWidget* control, Applies applies,
              std::function<void(const BevReport&)> show);
  ParameterSlider* makeSlider(const Parameter& parameter, std::function<void(BevRequest&, double)> change);
  QLineEdit* makeBox(const QString& name, const QString& tooltip,
                     std::function<void(BevRequest&, const std::string&)> change);

  void addInput();
  void addMethod();
  void addFeatures();
  void addGrid();
  void addDepths();
  void addHeights();
  void addSide(std::size_t side);
  void addFusion();
  void showReport();

  BevState& m_state;
  QFormLayout* m_form;
  std::vector<std::function<void(const BevReport&)>> m_rows;
};

}  // namespace voxelscope
