#include "widgets/controls/parameter_slider.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QGridLayout>
#include <QLineEdit>
#include <QSlider>

namespace voxelscope {
namespace {

// Steps of 10% are the finest that two significant digits always tell apart.
constexpr double kStepsPerDecade = 24;
constexpr int kStepsEachWay = 30;

}  // namespace

ParameterSlider::ParameterSlider(const Parameter& parameter)
    : m_parameter(parameter),
      m_slider(new QSlider(Qt::Horizontal)),
      m_box(new QLineEdit),
      m_unit(makeLabel(toQt(parameter.unit), "muted")) {
  setObjectName(toQt(parameter.key));
  setToolTip(toQt(parameter.help));

  m_slider->setPageStep(4);
  m_slider->setAccessibleName(toQt(parameter.label));
  m_box->setAccessibleName(toQt(parameter.label));
  m_box->setAlignment(Qt::AlignRight);
  m_box->setFixedWidth(72);

  auto* layout = new QGridLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(4);
  layout->addWidget(makeLabel(toQt(parameter.label)), 0, 0);
  layout->addWidget(m_box, 0, 1);
  layout->addWidget(m_unit, 0, 2);
  layout->setColumnMinimumWidth(2, 11);
  layout->addWidget(m_slider, 1, 0, 1, 3);
  layout->setColumnStretch(0, 1);

  connect(m_box, &QLineEdit::editingFinished, this, &ParameterSlider::takeTypedValue);
  connect(m_slider, &QSlider::valueChanged, this, [this](int step) {
    m_box->setModified(false);
    if (m_step > 0) return change(parseNumber(formatNumber(step * m_step, 6)).value_or(0));
    if (whole()) return change(step);
    const double value = m_centre * std::pow(10, step / kStepsPerDecade);
    change(std::clamp(parseNumber(formatNumber(value, 2)).value_or(value), m_parameter.min, m_parameter.max));
  });
}

int ParameterSlider::stepOf(double value) const {
  if (std::isnan(value)) return 0;
  if (m_step > 0) return static_cast<int>(std::clamp(std::round(value / m_step), -1e9, 1e9));
  if (whole()) return static_cast<int>(std::clamp(value, -2e9, 2e9));
  const double times = value / m_centre;
  if (!(times > 0)) return -kStepsEachWay;
  return static_cast<int>(
      std::clamp<double>(std::round(std::log10(times) * kStepsPerDecade), -kStepsEachWay, kStepsEachWay));
}

void ParameterSlider::setLengthUnit(std::string_view symbol) {
  m_unit->setText(toQt(m_parameter.unitWith(symbol)));
}

void ParameterSlider::centreOn(double typical) {
  m_centre = typical;
  const QSignalBlocker quiet(m_slider);
  m_slider->setRange(stepOf(m_parameter.min), stepOf(m_parameter.max));
  setValue(m_value);
}

void ParameterSlider::spanEvenly(double low, double high, double step) {
  m_step = step;
  const QSignalBlocker quiet(m_slider);
  m_slider->setRange(stepOf(low), stepOf(high));
  setValue(m_value);
}

void ParameterSlider::setValue(double value) {
  m_value = value;
  // What is being typed is left alone.
  if (!m_box->isModified()) m_box->setText(toQt(formatNumber(value, 9)));
  if (m_slider->isSliderDown()) return;
  const QSignalBlocker quiet(m_slider);
  m_slider->setValue(stepOf(value));
}

void ParameterSlider::takeTypedValue() {
  if (!m_box->isModified()) return;
  m_box->setModified(false);
  const std::string text = m_box->text().trimmed().replace(',', '.').toStdString();
  try {
    const auto value = parseNumber(text);
    if (!value) throw UsageError(inQuotes(text) + " is not a number");
    m_parameter.validate(*value);
    emit rejected({});  // The last mistake is mended, even if the value is the old one.
    change(*value);
  } catch (const UsageError& mistake) {
    emit rejected(QString("Not changed: %1.").arg(mistake.what()));
  }
  setValue(m_value);
}

void ParameterSlider::change(double value) {
  if (value == m_value) return;
  setValue(value);
  emit edited(value);
}

}  // namespace voxelscope
