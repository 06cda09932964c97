#include "app/gui/lab/lab_panels.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/code_editor.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/theme.hpp"

#include <QLineEdit>
#include <QPushButton>
#include <QScrollBar>

namespace voxelscope {
namespace {

using LaunchSize = std::optional<Dim3> LaunchChoice::*;

class EditorCard : public QFrame {
public:
  EditorCard(LabState& state, CodeEditor& editor) : m_state(state), m_editor(editor) {
    editor.setObjectName("editor");
    m_place->setObjectName("sourceOrigin");
    QPushButton* again =
        makeButton("Start over", "startOver", "Restore the starter code. Ctrl+Z undoes this");
    layOutCard(*this, "Kernel",
               {m_place, makeLabel("Block", "muted"),
                addBox("block", &LaunchChoice::block, "Threads in a block, as in 256 or 16 x 16"),
                makeLabel("Grid", "muted"),
                addBox("grid", &LaunchChoice::grid,
                       "Blocks in the grid. Left empty, there are as many as cover the input"),
                again},
               &editor, {});
    connect(again, &QPushButton::clicked, this, [this] {
      if (m_state.exercise()) m_editor.replaceAll(toQt(m_state.exercise()->starter()));
    });
    connect(&editor, &CodeEditor::edited, this, [this] {
      if (!m_replacing) m_state.edit(m_editor.toPlainText().toStdString());
    });
    connect(&state, &LabState::replaced, this, &EditorCard::showSource);
    connect(&state, &LabState::changed, this, &EditorCard::showLaunch);
    connect(&state, &LabState::reported, this, &EditorCard::showFindings);
  }

private:
  LaunchChoice asked() const {
    LaunchChoice choice;
    // A mistake in the line is reported when the kernel is run.
    std::ignore = refusalOf([&] { choice = LaunchPragma::in(m_state.source()).choice(); });
    return choice;
  }

  QLineEdit* addBox(const std::string& name, LaunchSize member, const QString& tooltip) {
    auto* box = new QLineEdit;
    box->setObjectName(toQt(name));
    box->setToolTip(tooltip + ". It is kept in the source, as #pragma lab");
    box->setFixedWidth(66);
    m_boxes.emplace_back(box, member);
    connect(box, &QLineEdit::editingFinished, this, [this, box, name, member] {
      if (!box->isModified()) return;
      box->setModified(false);
      const std::string failure = refusalOf([&] {
        const std::string text = box->text().trimmed().toStdString();
        const LaunchPragma pragma = LaunchPragma::in(m_state.source());
        LaunchChoice choice = pragma.choice();
        choice.*member = text.empty() ? std::nullopt : std::optional(parseDim3(text, "The " + name));
        choice.validate();
        m_editor.replaceLine(pragma.line, toQt(pragma.lineFor(choice)));
      });
      emit m_state.failed(toQt(failure));
      showLaunch();
    });
    return box;
  }

  void showSource(bool sameExercise) {
    const int place = sameExercise ? m_editor.verticalScrollBar()->value() : 0;
    m_replacing = true;
    m_editor.setMessages({});
    m_editor.setPlainText(toQt(m_state.source()));
    m_replacing = false;
    m_editor.verticalScrollBar()->setValue(place);
  }

  void showLaunch() {
    if (!m_state.exercise()) return;
    const LaunchChoice choice = asked();
    for (const auto& [box, member] : m_boxes) {
      const std::optional<Dim3>& usual = m_state.exercise()->launch.*member;
      const std::optional<Dim3>& size = choice.*member;
      box->setPlaceholderText(usual ? toQt(usual->text()) : "covering");
      if (!box->isModified()) box->setText(size ? toQt(size->text()) : "");
    }
    const std::string name = m_state.origin().empty() ? "" : nameOfFiles({m_state.origin()});
    m_place->setFullText(toQt(name.empty() ? "" : (m_state.followsFile() ? "follows " : "from ") + name));
  }

  void showFindings() {
    std::map<int, QString> messages;
    for (const Finding& finding : m_state.reportIsCurrent() ? m_state.report()->findings() : Findings()) {
      const QString brief =
          toQt(finding.kind == Finding::Kind::Compile ? finding.message : finding.kindName());
      const QString whole =
          finding.kind == Finding::Kind::Compile ? brief : brief + "\n" + toQt(finding.message);
      for (const int line : {finding.line, finding.otherLine}) messages.emplace(line, whole);
    }
    m_editor.setMessages(messages);
  }

  LabState& m_state;
  CodeEditor& m_editor;
  ElidedLabel* m_place = new ElidedLabel(Qt::ElideMiddle, "notice");
  std::vector<std::pair<QLineEdit*, LaunchSize>> m_boxes;
  bool m_replacing = false;
};

}  // namespace

QWidget* makeEditorCard(LabState& state, CodeEditor& editor) {
  return new EditorCard(state, editor);
}

}  // namespace voxelscope
