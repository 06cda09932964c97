#include "widgets/scene/view_controls.hpp"

#include "widgets/controls/forms.hpp"
#include "widgets/scene/view_state.hpp"

#include <QCheckBox>
#include <QSlider>

namespace voxelscope {

void addViewControls(QFormLayout& form, ViewState& view) {
  auto* pointSize = new QSlider(Qt::Horizontal);
  pointSize->setObjectName("pointSize");
  pointSize->setToolTip("Size of points, from 1 to 10 pixels");
  pointSize->setRange(1, 10);
  pointSize->setPageStep(1);
  pointSize->setMinimumHeight(18);
  QCheckBox* eyeDome =
      makeCheck("Eye-dome lighting", "eyeDome",
                "Darken the far side of each step in depth, so that shape shows without normals");
  form.addRow("Point size", pointSize);
  form.addRow(eyeDome);

  const auto show = [&view, pointSize, eyeDome] {
    pointSize->setValue(view.options().pointSize);
    eyeDome->setChecked(view.options().eyeDome);
  };
  show();
  QObject::connect(&view, &ViewState::optionsChanged, pointSize, show);
  QObject::connect(pointSize, &QSlider::valueChanged, &view,
                   [&view](int pixels) { view.setOption(&ViewOptions::pointSize, pixels); });
  QObject::connect(eyeDome, &QCheckBox::clicked, &view,
                   [&view](bool on) { view.setOption(&ViewOptions::eyeDome, on); });
}

}  // namespace voxelscope
