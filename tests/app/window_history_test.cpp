#include "tests/app/window_driver.hpp"

#include <QTest>
#include <QTreeWidget>

namespace voxelscope::test {
namespace {

struct Edit {
  const char* workspace;
  const char* parameter;
  const char* value;
};

class WindowHistory : public Window, public testing::WithParamInterface<Edit> {
protected:
  QTreeWidget& history() { return find<QTreeWidget>("history"); }

  void recallFirst() {
    showTab("results", "History");
    history().setCurrentItem(history().topLevelItem(0));
    settle();
  }
};

TEST_P(WindowHistory, BringsBackAPinnedRunAndKeepsItInAStudy) {
  showWorkspace(GetParam().workspace);
  Workspace& workspace = m_window.workspace();
  const std::string command = workspace.command();
  const std::string total = workspace.allFigures().values.at("a.total");
  QTest::keyClick(&m_window, Qt::Key_P, Qt::ControlModifier);
  ASSERT_EQ(history().topLevelItemCount(), 1);
  EXPECT_TRUE(workspace.hasUnsavedWork());
  type(GetParam().parameter, GetParam().value);
  ASSERT_NE(workspace.command(), command);
  const std::string study = save("Save the study", "pinned.vxs");
  EXPECT_FALSE(workspace.hasUnsavedWork());

  recallFirst();
  EXPECT_EQ(workspace.command(), command);
  click("unpinRun");
  EXPECT_EQ(history().topLevelItemCount(), 0);

  open(QString::fromStdString(study));
  ASSERT_EQ(history().topLevelItemCount(), 1);
  EXPECT_NE(workspace.command(), command);
  recallFirst();
  EXPECT_EQ(workspace.command(), command);
  EXPECT_EQ(workspace.allFigures().values.at("a.total"), total);
}

INSTANTIATE_TEST_SUITE_P(EveryWorkspace, WindowHistory,
                         testing::Values(Edit{"BEV", "cell", "1"}, Edit{"Sparse conv", "voxel_z", "1"},
                                         Edit{"Image", "frames", "2"}));

}  // namespace

}  // namespace voxelscope::test
