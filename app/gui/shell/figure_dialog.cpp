#include "app/gui/shell/figure_dialog.hpp"

#include "widgets/controls/forms.hpp"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>
#include <QSpinBox>

namespace voxelscope {
namespace {

constexpr int kMostPixels = 8192;

QSpinBox* makeNumber(const QString& name, int least, int most, const QString& unit) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setRange(least, most);
  box->setSuffix(unit);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  return box;
}

}  // namespace

void askForFigure(QWidget& workspace, const std::function<void(const FigurePart&, const FigureLook&)>& take) {
  const QList<FigurePart> parts = figurePartsIn(workspace);
  auto* dialog = new QDialog(workspace.window());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle("Save one pane or chart");
  dialog->setMinimumWidth(400);

  QComboBox* which = makeChoice("figurePart", "Only what is on show can be saved");
  for (const FigurePart& part : parts) which->addItem((part.isChart ? "Chart: " : "Pane: ") + part.title);
  QSpinBox* width = makeNumber("figureWidth", 200, kMostPixels, " pixels");
  QSpinBox* height = makeNumber("figureHeight", 200, kMostPixels, " pixels");
  QSpinBox* text = makeNumber("figureText", 100, 800, "% of its size on screen");
  text->setValue(200);
  QComboBox* paper = makeChoice("figurePaper", "Text is dark on both", {"White", "Transparent"});
  const auto suggestSize = [=] {
    const bool isChart = parts.value(which->currentIndex()).isChart;
    width->setValue(isChart ? 1400 : 1600);
    height->setValue(isChart ? 560 : 1200);
  };
  suggestSize();
  QObject::connect(which, &QComboBox::currentIndexChanged, dialog, suggestSize);

  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* save = buttons->addButton("Save…", QDialogButtonBox::AcceptRole);
  save->setObjectName("saveFigure");
  save->setEnabled(!parts.empty());
  save->setDefault(true);
  buttons->button(QDialogButtonBox::Cancel)->setIcon({});
  QFormLayout* form = makeForm(dialog, {12, 12, 12, 12});
  form->addRow("Save", which);
  form->addRow("Width", width);
  form->addRow("Height", height);
  form->addRow("Text", text);
  form->addRow("Background", paper);
  form->addRow(buttons);
  QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
  QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
  QObject::connect(dialog, &QDialog::accepted, &workspace, [=] {
    take(parts[which->currentIndex()],
         {{width->value(), height->value()}, text->value() / 100.0, paper->currentIndex() == 1});
  });
  dialog->open();
}

}  // namespace voxelscope
