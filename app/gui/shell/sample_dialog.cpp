#include "app/gui/shell/sample_dialog.hpp"

#include "core/samples/samples.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace voxelscope {

SampleDialog::SampleDialog(QWidget* parent) : QDialog(parent) {
  setWindowTitle("Open a sample");
  const std::vector<SampleInfo> samples = builtInSamples();
  auto* scene = new QComboBox;
  scene->setToolTip("What the simulated sensor looks at");
  for (const SampleInfo& sample : samples)
    scene->addItem(toQt(sample.defaults.name + ": " + sample.description));
  auto* points = new QSpinBox;
  points->setObjectName("points");
  points->setToolTip("How many points to make");
  points->setRange(1, kMostPoints);
  points->setGroupSeparatorShown(true);
  points->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  auto* noise = new QDoubleSpinBox;
  noise->setToolTip("Standard deviation along each ray");
  noise->setDecimals(4);
  noise->setRange(0, kMostSampleNoise);
  noise->setSingleStep(0.001);
  noise->setSuffix(" m");
  auto* seed = new QSpinBox;
  seed->setToolTip("Changes the noise and the details of the scene");
  seed->setRange(0, std::numeric_limits<int>::max());
  seed->setValue(1);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
  buttons->button(QDialogButtonBox::Open)->setToolTip("Make this sample and open it");
  buttons->button(QDialogButtonBox::Cancel)->setToolTip("Keep what is open");

  auto* form = new QFormLayout(this);
  form->addRow("Scene", scene);
  form->addRow("Points", points);
  form->addRow("Noise", noise);
  form->addRow("Seed", seed);
  form->addRow(buttons);

  const auto showDefaults = [=](int index) {
    points->setValue(static_cast<int>(samples.at(index).defaults.points));
    noise->setValue(samples.at(index).defaults.noise);
  };
  showDefaults(0);
  connect(scene, &QComboBox::currentIndexChanged, this, showDefaults);
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  connect(this, &QDialog::accepted, this, [=, this] {
    emit chosen(toQt(sampleName({samples.at(scene->currentIndex()).defaults.name,
                                 static_cast<std::size_t>(points->value()), noise->value(),
                                 static_cast<std::uint64_t>(seed->value())})));
  });
}

}  // namespace voxelscope
