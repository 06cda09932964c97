#include "app/gui/normals/program_dialog.hpp"

#include "core/base/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QDoubleSpinBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSettings>

namespace voxelscope {
namespace {

constexpr const char* kLastCommand = "normals/lastCommand";

class ProgramDialog : public QDialog {
public:
  ProgramDialog(QWidget* window, const NormalsSide& side) : QDialog(window) {
    setObjectName("program");
    setWindowTitle("A program as a side");
    const bool fromStudy = side.isProgram() && !side.allowedSeconds;
    m_command->setObjectName("command");
    m_command->setToolTip("It is split into words as a shell would, but no shell runs");
    m_command->setTabChangesFocus(true);
    m_command->setPlaceholderText("./my-normals {input} {output} {voxel} {radius}");
    // Blanks are closed up, so that none of a study's command can hide below the edge.
    const QString stored = side.isProgram() ? toQt(side.name.substr(Side::kProgramMark.size())) : "";
    m_command->setPlainText(side.isProgram()
                                ? (fromStudy ? toQt(printable(stored.simplified().toStdString())) : stored)
                                : QSettings().value(kLastCommand).toString());
    m_seconds->setObjectName("timeLimit");
    m_seconds->setToolTip("A run that takes longer is ended");
    m_seconds->setRange(0.1, 86400);
    m_seconds->setDecimals(1);
    m_seconds->setSuffix(" s");
    m_seconds->setValue(side.allowedSeconds.value_or(kUsualProgramSeconds));

    QLabel* about = makeParagraph("about");
    about->setText(
        QString(fromStudy
                    ? "This command comes from a study. It can do anything that you can, so read all of it "
                      "before you run it.\n\n"
                    : "") +
        "{input} becomes a binary PCD of the points, {voxel} and {radius} the settings, and {output} the "
        "file to write x, y, z, nx, ny and nz to. It runs in " +
        QDir::currentPath() + ", and again whenever a setting, the program or its script changes.");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* run = buttons->addButton("Run", QDialogButtonBox::AcceptRole);
    run->setObjectName("run");
    run->setToolTip("Run this command, now and at each change");
    buttons->button(QDialogButtonBox::Cancel)->setToolTip("Run nothing");
    (fromStudy ? buttons->button(QDialogButtonBox::Cancel) : run)->setDefault(true);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* form = new QFormLayout(this);
    form->addRow(about);
    form->addRow("Command", m_command);
    form->addRow("Time limit", m_seconds);
    form->addRow(m_mistake);
    form->addRow(buttons);
    resize(620, 300);
  }

  QString command() const { return m_command->toPlainText().trimmed(); }
  std::string side() const {
    const std::string typed = command().toStdString();
    return typed.starts_with(Side::kProgramMark) ? typed : std::string(Side::kProgramMark) + typed;
  }
  double seconds() const { return m_seconds->value(); }

  void accept() override {
    const std::string mistake = refusalOf([this] { programWords(side()); });
    if (mistake.empty()) return QDialog::accept();
    m_mistake->setText(toQt("Not run: " + mistake + "."));
  }

private:
  QPlainTextEdit* m_command = new QPlainTextEdit;
  QDoubleSpinBox* m_seconds = new QDoubleSpinBox;
  QLabel* m_mistake = makeParagraph("mistake", 1, "title");
};

}  // namespace

void askForProgram(QWidget* window, NormalsState& state, std::size_t side) {
  auto* dialog = new ProgramDialog(window, state.request().sides.at(side));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, &state, [dialog, &state, side] {
    QSettings().setValue(kLastCommand, dialog->command());
    state.setSource(side, {Side::Kind::File, dialog->side()}, dialog->seconds());
  });
  dialog->open();
}

}  // namespace voxelscope
