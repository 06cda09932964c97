#pragma once

#include "core/base/parameter.hpp"

#include <QWidget>

class QLabel;
class QLineEdit;
class QSlider;

namespace voxelscope {

/// A slider (logarithmic around a typical value, unless it counts or is made even), and a box that takes any
/// value in the parameter's range.
class ParameterSlider : public QWidget {
  Q_OBJECT
public:
  explicit ParameterSlider(const Parameter& parameter);

  /// Neither of these emits edited().
  void centreOn(double typical);
  void setValue(double value);
  /// In place of centreOn(): even steps from `low` to `high`.
  void spanEvenly(double low, double high, double step);
  /// In place of metres.
  void setLengthUnit(std::string_view symbol);

signals:
  void edited(double value);
  void rejected(const QString& reason);

private:
  bool whole() const { return m_parameter.steps == Parameter::Steps::Whole; }
  int stepOf(double value) const;
  void takeTypedValue();
  void change(double value);

  Parameter m_parameter;
  QSlider* m_slider;
  QLineEdit* m_box;
  QLabel* m_unit;
  double m_centre = 1;
  double m_value = 1;
  /// 0 for a slider that is not even.
  double m_step = 0;
};

}  // namespace voxelscope
