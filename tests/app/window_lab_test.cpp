// The lab, worked through the real window.

#include "app/gui/lab/drafts.hpp"
#include "app/gui/lab/lab_workspace.hpp"
#include "app/gui/learn/learn_panel.hpp"
#include "core/base/resources.hpp"
#include "core/io/atomic_file.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/lab.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/controls/banner.hpp"
#include "widgets/controls/code_editor.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QLabel>
#include <QListWidget>
#include <QSettings>
#include <QSignalSpy>
#include <QTest>
#include <QTextEdit>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowLab : public Window {
protected:
  void SetUp() override {
    REQUIRE_LAB_BACKEND(kSimulatorBackend);
    std::filesystem::remove_all(userDataFolder());
    QSettings().remove("progress");
    Window::SetUp();
  }
  QStringList firstInputs() override { return {"sample:lab/gray"}; }
  bool startsAgainstPcl() const override { return false; }

  const LabState& lab() const { return dynamic_cast<const LabWorkspace&>(m_window.workspace()).state(); }
  CodeEditor& editor() { return find<CodeEditor>("editor"); }
  /// With a GPU, a pass brings the Timing tab in front of it.
  std::string verdict() { return find<QLabel>("verdict").text().toStdString(); }
  QImage pictureIn(const QString& pane) { return find<FramedView<ImageView>>(pane).view().grab().toImage(); }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
    editor().setFocus();
    QTest::keyClick(&editor(), key, modifiers);
    settle();
  }

  void write(const std::string& source) {
    press(Qt::Key_A, Qt::ControlModifier);
    editor().insertPlainText(toQt(source));
  }

  void clickFinding(int row) {
    auto& list = find<QListWidget>("findings");
    QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(row)).center());
  }
};

TEST_F(WindowLab, ShowsFindingsAtTheirLinesAndOnThePictureUntilTheKernelIsRight) {
  EXPECT_EQ(lab().report(), nullptr);
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_EQ(editor().toPlainText().toStdString(), lab().exercise()->starter());
  const Finding first = lab().report()->findings().at(0);
  EXPECT_THAT(editor().messageAt(first.line).toStdString(), HasSubstr("out-of-bounds"));
  clickFinding(0);
  EXPECT_EQ(editor().textCursor().blockNumber() + 1, first.line);
  EXPECT_EQ(find<QComboBox>("sizePane").currentText(), "width 97, height 61");
  EXPECT_GT(shareOf(pictureIn("threadsPane"), 0xf0a020), 0.005);
  clickFinding(1);
  EXPECT_EQ(find<PaneFrame>("differencePane").title(), "6,126 wrong");

  write("\n" + lab().exercise()->signature() + " {\n  nonsense;\n}");
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_THAT(editor().messageAt(3).toStdString(), HasSubstr("nonsense"));

  write(lab().exercise()->solution());
  EXPECT_THAT(textOf("verdict"), HasSubstr("changed since"));
  press(Qt::Key_Return, Qt::ControlModifier);
  EXPECT_THAT(verdict(), HasSubstr("Passed"));
  EXPECT_TRUE(find<QComboBox>("exercise").currentText().endsWith("✓"));
  EXPECT_EQ(m_window.workspace().timingRows().size(), whyLabLacks(kLabGpuBackend).empty() ? 4 : 0);
  EXPECT_THAT(readFile(save("A whole program", "p.cu")), HasSubstr("::gray<<<"));
  EXPECT_THAT(readFile(save("A report", "r.html")), HasSubstr("x &#62;= width"));
}

TEST_F(WindowLab, ShowsAPixelsWarpAndEachLinesCountsForAnyBlock) {
  write(lab().exercise()->solution());
  enter("block", "32, 4");
  EXPECT_TRUE(editor().toPlainText().startsWith("#pragma lab block(32, 4)\n"));
  press(Qt::Key_Return, Qt::ControlModifier);
  ImageView& output = find<FramedView<ImageView>>("outputPane").view();
  QTest::mouseClick(&output, Qt::LeftButton, {}, output.geometry().toScreen({40.5, 9.5}).toPoint());
  EXPECT_THAT(textOf("warpText"), AllOf(HasSubstr("thread (8, 1) of block (1, 2)"), HasSubstr("out[904]"),
                                        HasSubstr("10 sectors")));
  showTab("results", "Counts");
  auto& counts = find<TableList>("counts");
  EXPECT_EQ(counts.topLevelItem(counts.topLevelItemCount() - 1)->text(2), "1,920");
  enter("block", "64 x 64");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("at most 1,024"));
  enter("block", " ");
  EXPECT_EQ(editor().toPlainText().toStdString(), lab().exercise()->solution());
}

TEST_F(WindowLab, KeepsEditsWithoutBeingAskedAndIndentsThem) {
  press(Qt::Key_A, Qt::ControlModifier);
  QTest::keyClicks(&editor(), "if (x) {\ry;\r}");
  const std::string typed = "if (x) {\n  y;\n}";
  EXPECT_TRUE(QTest::qWaitFor([&] { return loadDraft(*findExercise("gray")) == typed; }, 20000));
  pick("exercise", "2.  Swap two channels");
  press(Qt::Key_Z, Qt::ControlModifier);
  EXPECT_EQ(lab().source(), findExercise("swap")->starter());
  pick("exercise", "1.  Colour to grey");
  EXPECT_EQ(editor().toPlainText().toStdString(), typed);
  click("startOver");
  press(Qt::Key_Z, Qt::ControlModifier);
  LabState restarted({});
  EXPECT_FALSE(m_window.workspace().hasUnsavedWork());
  restarted.open(kLabSample);
  EXPECT_EQ(restarted.source(), typed);
}

TEST_F(WindowLab, RunsAFileOnlyWhenAskedAndThenAtEachSave) {
  const ExercisePtr sum = findExercise("sum");
  const std::string path = m_scratch.write("mine.cu", "// one\n" + sum->starter());
  open(toQt(path));
  EXPECT_EQ(lab().exercise()->name, "sum");
  const auto saveAndWait = [&](const std::string& source) {
    saveText(path, source);
    EXPECT_TRUE(QTest::qWaitFor([&] { return lab().source() == source; }, 20000));
    settle();
  };
  saveAndWait(sum->starter());
  EXPECT_EQ(lab().report(), nullptr);
  click("run");
  settle();
  EXPECT_THAT(textOf("verdict"), HasSubstr("Failed"));
  saveAndWait(sum->solution());
  EXPECT_THAT(verdict(), HasSubstr("Passed"));
  press(Qt::Key_Space);
  EXPECT_EQ(readFile(path), sum->solution());
  EXPECT_FALSE(lab().followsFile());
}

TEST_F(WindowLab, AStudyRunsNothingAndDisplacesNoDraft) {
  press(Qt::Key_Return, Qt::ControlModifier);
  const std::string study = save("Save the study", "a.vxs");
  write("// mine");
  const QSignalSpy runs(&m_window.workspace().jobs(), &JobQueue::busyChanged);
  open(toQt(study));
  EXPECT_THAT(textOf("verdict"), HasSubstr("Failed, with 2 findings"));
  EXPECT_EQ(loadDraft(*findExercise("gray")), "// mine");
  write("// from the study");
  EXPECT_FALSE(m_window.workspace().hasUnsavedWork());
  EXPECT_EQ(readFile(userDataFolder() / "drafts" / "gray.1.cu"), "// mine");

  std::filesystem::create_directories(LearnPanel::folders().back());
  saveText(LearnPanel::folders().back() / "z.md",
           "# Z\n## Run\n```setup\nworkspace: lab\nopen: sample:lab/sum\npress: run\n```\n");
  click("learn");
  find<QListWidget>("lessons").setCurrentRow(find<QListWidget>("lessons").count() - 1);
  click("startLesson");
  settle();
  std::filesystem::remove_all(LearnPanel::folders().back());
  EXPECT_THAT(find<Banner>("lessonProblem").text().toStdString(), HasSubstr("only the user may run"));
  EXPECT_EQ(lab().exercise()->name, "sum");
  EXPECT_EQ(runs.count(), 0);
}

TEST_F(WindowLab, MendingTheBlockKeepsTheRestOfItsLine) {
  write("#pragma lab block(2048) items(4) // mine\n");
  enter("block", "64");
  EXPECT_EQ(editor().toPlainText().toStdString(), "#pragma lab block(64) items(4) // mine\n");
}

TEST_F(WindowLab, ExercisesOfOneNameHaveADraftEach) {
  const ExercisePtr gray = findExercise("gray");
  for (const std::string week : {"week1/task/", "week2/task/"}) {
    std::filesystem::create_directories(m_scratch.path(week));
    for (const auto& [name, text] : gray->files) m_scratch.write(week + name, text);
    open(toQt(m_scratch.path(week)));
    EXPECT_EQ(lab().source(), gray->starter());
    write("// " + week);
  }
  open(toQt(m_scratch.path("week1/task")));
  EXPECT_EQ(lab().source(), "// week1/task/");
}

TEST_F(WindowLab, AnEndlessKernelIsCancelled) {
  write(lab().exercise()->signature() + " { for (;;) {} }");
  click("run");
  EXPECT_TRUE(m_window.workspace().working());
  press(Qt::Key_Escape);
  EXPECT_EQ(lab().report(), nullptr);
}

TEST_F(WindowLab, PresentsWithLargerTextAndAClicker) {
  const int usual = editor().font().pixelSize();
  press(Qt::Key_Plus, Qt::ControlModifier);
  EXPECT_GT(editor().font().pixelSize(), usual);
  press(Qt::Key_Minus, Qt::ControlModifier);
  press(Qt::Key_PageDown);
  EXPECT_EQ(lab().exercise()->name, "gray");
  press(Qt::Key_F11);
  EXPECT_TRUE(m_window.isFullScreen());
  EXPECT_EQ(find<QTextEdit>("task").font().pixelSize(), usual * 3 / 2);
  press(Qt::Key_PageDown);
  EXPECT_EQ(lab().exercise()->name, "swap");
  press(Qt::Key_Escape);
  EXPECT_FALSE(m_window.isFullScreen());
  EXPECT_EQ(editor().font().pixelSize(), usual);
}

}  // namespace
}  // namespace voxelscope::test
