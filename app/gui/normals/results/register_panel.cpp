#include "app/gui/normals/results/register_panel.hpp"

#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/shell/source_choice.hpp"
#include "core/io/cloud_format.hpp"
#include "core/report/common_text.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QClipboard>
#include <QGuiApplication>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>

namespace voxelscope {
namespace {

enum Target { kFrameBefore, kFile };

Table matrixTable(const Pose& pose) {
  Table table{{"source to target", "x", "y", "z", "shift"}};
  for (const auto& [name, row, shift] : {std::tuple("x", pose.x, pose.translation.x),
                                         {"y", pose.y, pose.translation.y},
                                         {"z", pose.z, pose.translation.z}}) {
    table.push_back({name});
    for (const double value : {row.x, row.y, row.z, shift})
      table.back().push_back(QString::number(value, 'f', 5).toStdString());
  }
  return table;
}

std::string findingsOf(const RegistrationReport& report) {
  std::vector<std::string> lines = registrationSentences(report);
  lines[0].insert(0, "Onto " + report.target->name() + ". ");
  lines.push_back("The ICP took " + formatDuration(report.icpMs.median) + " on " +
                  processorText(report.threads) + ", with its search tree. The normals of both took " +
                  formatDuration(report.normalsMs.median) + " on " + report.backend + ", from host to host.");
  return joined(lines, "\n");
}

class RegisterPanel : public QFrame {
public:
  RegisterPanel(const NormalsState& state, Registrar& registrar)
      : m_state(state),
        m_registrar(registrar),
        m_target(new SourceChoice("registerTarget", "What the open cloud is moved onto",
                                  {{"The frame before", "For the first frame, the one after."},
                                   {"A file…", "Another cloud of the same scene.",
                                    fileFilter("Point clouds", cloudExtensions())}})),
        m_reach(new QLineEdit),
        m_start(makeButton("Register", "register",
                           "Point-to-plane ICP from where the clouds lie, on side A's voxels and normals")),
        m_copy(makeButton("Copy the matrix", "copyTransform", "As four rows of text, at full precision")),
        m_matrix(new TableLabel),
        m_doubts(new Banner("warning")),
        m_text(makeParagraph("registerText")) {
    setProperty("role", "card");
    m_doubts->setObjectName("registerWarnings");
    m_reach->setObjectName("registerReach");
    m_reach->setPlaceholderText("automatic");
    m_reach->setToolTip(
        "How far apart pairs may be at first. Left empty, it is a tenth of the target's size");
    m_reach->setValidator(
        new QRegularExpressionValidator(QRegularExpression(R"(\d{0,9}([.,]\d{0,9})?)"), this));
    layOut();
    connect(m_target, &SourceChoice::chosen, this, [this](int, const std::string& path) { start(path); });
    connect(m_start, &QPushButton::clicked, this, [this] { start(m_path); });
    connect(m_reach, &QLineEdit::returnPressed, m_start, &QPushButton::click);
    connect(m_copy, &QPushButton::clicked, this, [this] {
      QGuiApplication::clipboard()->setText(
          QString::fromStdString(matrixText(m_registrar.report()->found.transform)));
    });
    connect(&state, &NormalsState::opened, this, [this] { m_path.clear(); });
    connect(&registrar, &Registrar::changed, this, &RegisterPanel::refresh);
    refresh();
  }

private:
  void layOut() {
    auto* controls = new QWidget;
    controls->setFixedWidth(236);
    QFormLayout* form = makeForm(controls);
    form->addRow("Target", m_target);
    form->addRow("Reach", m_reach);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_start);
    buttons->addWidget(m_copy);
    form->addRow(buttons);
    auto* findings = new QWidget;
    auto* grid = new QGridLayout(findings);
    grid->setContentsMargins({});
    grid->setHorizontalSpacing(18);
    grid->addWidget(m_doubts, 0, 0, 1, 2);
    grid->addWidget(m_text, 1, 0, Qt::AlignTop);
    grid->addWidget(m_matrix, 1, 1, Qt::AlignTop);
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(2, 1);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(10, 8, 10, 6);
    row->setSpacing(14);
    row->addWidget(controls);
    row->addWidget(makeScrolling(findings), 1);
  }

  std::string whyNoFrameBefore() const {
    return m_state.input().cloud ? whyNoNeighbourFrame(*m_state.input().cloud) : "nothing is open";
  }

  void start(const std::string& path) {
    if (path.empty() && !whyNoFrameBefore().empty()) return emit m_target->activated(kFile);
    m_path = path;
    m_registrar.start(path, {.reach = m_reach->text().replace(',', '.').toDouble()});
  }

  void refresh() {
    m_target->setUnavailable(kFrameBefore, whyNoFrameBefore());
    m_target->setSource(whyNoFrameBefore().empty() ? kFrameBefore : kFile, m_path);
    const auto& report = m_registrar.report();
    m_start->setEnabled(m_state.input().cloud != nullptr);
    m_copy->setEnabled(report != nullptr);
    m_matrix->setVisible(report != nullptr);
    m_doubts->setText(toQt(report ? joined(report->doubts(), " ") : ""));
    if (!report)
      return m_text->setText(
          "Register moves the open cloud onto a target, by side A's voxels and normals. The panes then show "
          "the pair before and after.");
    m_matrix->setTable(matrixTable(report->found.transform));
    m_text->setText(toQt(findingsOf(*report)));
  }

  const NormalsState& m_state;
  Registrar& m_registrar;
  SourceChoice* m_target;
  QLineEdit* m_reach;
  QPushButton* m_start;
  QPushButton* m_copy;
  TableLabel* m_matrix;
  Banner* m_doubts;
  QLabel* m_text;
  /// Empty for the frame before.
  std::string m_path;
};

}  // namespace

QWidget* makeRegisterPanel(const NormalsState& state, Registrar& registrar) {
  return new RegisterPanel(state, registrar);
}

}  // namespace voxelscope
