#include "app/gui/bev/bev_workspace.hpp"
#include "app/gui/image/image_workspace.hpp"
#include "app/gui/sparse/sparse_workspace.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/controls/tabs.hpp"

#include <gmock/gmock.h>

#include <QApplication>
#include <QLineEdit>
#include <QSlider>
#include <QTest>
#include <QTreeWidget>
#include <QUndoStack>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowUndo : public Window {
protected:
  bool startsAgainstPcl() const override { return false; }

  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = Qt::ControlModifier) {
    QTest::keyClick(m_window.windowHandle(), key, modifiers);
    settle();
  }

  /// The edit shows in the workspace's command, and so must its undoing and redoing.
  template <class Kind, class Change>
  void expectUndoable(const QString& title, Change change) {
    showWorkspace(title);
    auto& workspace = dynamic_cast<Kind&>(m_window.workspace());
    const std::string before = workspace.command();
    workspace.state().edit(change);
    settle();
    const std::string after = workspace.command();
    ASSERT_NE(after, before);
    press(Qt::Key_Z);
    EXPECT_EQ(workspace.command(), before);
    press(Qt::Key_Y);
    EXPECT_EQ(workspace.command(), after);
  }
};

TEST_F(WindowUndo, StepsBackAndForthThroughSettingsUntilAnotherFileOpens) {
  const double suggested = state().settings().voxel;
  EXPECT_FALSE(find("undo").isEnabled());
  for (const char* voxel : {"0.11", "0.17"}) {
    type("voxel", voxel);
    settle();
  }
  click("undo");
  settle();
  EXPECT_EQ(report().sides[0].side.settings.voxel, 0.11);
  click("undo");
  settle();
  EXPECT_EQ(report().sides[0].side.settings.voxel, suggested);
  EXPECT_FALSE(find("undo").isEnabled());
  press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_EQ(report().sides[0].side.settings.voxel, 0.11);

  open("sample:shapes?points=5000");
  EXPECT_FALSE(find("undo").isEnabled());
  EXPECT_FALSE(find("redo").isEnabled());
}

TEST_F(WindowUndo, TakesBackAWholeDragAtOnce) {
  const double before = state().settings().voxel;
  auto& slider = find<QSlider>({}, &find("voxel"));
  const QPoint handle = slider.mapTo(&m_window, slider.rect().center());
  QTest::mousePress(m_window.windowHandle(), Qt::LeftButton, {}, handle);
  for (const int right : {10, 20, 30}) QTest::mouseMove(m_window.windowHandle(), handle + QPoint(right, 0));
  QTest::mouseRelease(m_window.windowHandle(), Qt::LeftButton, {}, handle + QPoint(30, 0));
  settle();
  ASSERT_GT(state().settings().voxel, 1.5 * before);
  EXPECT_EQ(m_window.workspace().undoStack()->count(), 1);
  press(Qt::Key_Z);
  EXPECT_EQ(state().settings().voxel, before);
}

TEST_F(WindowUndo, WorksInEveryPipelinesWorkspace) {
  expectUndoable<BevWorkspace>("BEV", [](BevRequest& request) { request.nudges.at(0).yawDegrees = 1; });
  expectUndoable<SparseWorkspace>("Sparse conv", [](SparseRequest& request) { request.sides[1] = ""; });
  expectUndoable<ImageWorkspace>("Image", [](ImageRequest& request) { request.sides[1] = "reference"; });
}

TEST_F(WindowUndo, AfterEnterADigitIsAViewKeyAndAMendedMistakeLeavesNoBanner) {
  auto& box = find<QLineEdit>({}, &find("voxel"));
  const QString usual = box.text();
  type("voxel", "many");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("not a number"));
  box.setFocus();
  type("voxel", usual);
  EXPECT_EQ(m_window.error(), "");
  press(Qt::Key_1, {});
  EXPECT_EQ(box.text(), usual);
  EXPECT_GT(camera().backward().z, 0.99);
}

TEST_F(WindowUndo, AFailedSaveIsForgottenOnceOneSucceeds) {
  clickEntry("export", "The tables");
  enterFileName(m_scratch.path("tables.txt"));
  settle();
  ASSERT_NE(m_window.error(), "");
  save("The tables", "tables.csv");
  EXPECT_EQ(m_window.error(), "");
}

TEST_F(WindowUndo, TheListOfCommandsFindsByAnyWordsAndRunsTheFirst) {
  const auto run = [this](const QString& words) {
    click("commands");
    auto& search = find<QLineEdit>("commandSearch");
    QTest::keyClicks(&search, words);
    const QTreeWidgetItem* first = find<QTreeWidget>("commandList").topLevelItem(0);
    std::string name = first != nullptr ? first->text(0).toStdString() : "";
    QTest::keyClick(&search, first != nullptr ? Qt::Key_Return : Qt::Key_Escape);
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    settle();
    return name;
  };
  EXPECT_EQ(run("bottom VIEW"), "View: Bottom");
  EXPECT_LT(camera().backward().z, -0.99);
  EXPECT_EQ(run("point size"), "Display: Point size");
  EXPECT_EQ(find<Tabs>("sidebar").currentKey(), "display");
  EXPECT_EQ(run("no such thing"), "");
}

}  // namespace
}  // namespace voxelscope::test
