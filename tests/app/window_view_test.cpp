// The 3D panes: what they draw, and the camera.

#include "core/base/text.hpp"
#include "core/normals/cpu/cpu_runner.hpp"
#include "core/normals/tiling/tiled_runner.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/scene/cloud_view.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QTest>
#include <QToolButton>

namespace voxelscope::test {
namespace {

std::string planeFile(const std::string& extraRow = {}) {
  std::string rows = extraRow;
  for (int y = 0; y < 60; ++y) {
    for (int x = 0; x < 60; ++x) rows += std::to_string(x * 0.02) + " " + std::to_string(y * 0.02) + " -1\n";
  }
  return "FIELDS x y z\nPOINTS " + std::to_string(extraRow.empty() ? 3600 : 3601) + "\nDATA ascii\n" + rows;
}

TEST_F(Window, DrawsAllThreePanesWithLegends) {
  for (const char* name : {"cloud", "voxel", "error"}) {
    EXPECT_LT(shareOf(pictureOf(name), theme().scene), 0.85) << name;
    EXPECT_FALSE(pane(name).layer()->legend.title.empty());
    EXPECT_TRUE(pane(name).message().isEmpty());
  }
}

TEST_F(Window, DrawsAPlaneInItsLegendsColourEvenWithAFarOutlier) {
  for (const char* outlier : {"", "1e6 0 0\n", "0 0 -1e9\n", "1e9 -1e9 1e9\n", "0 3.4028234e38 0\n",
                              "3.4028234e38 -3.4028234e38 3.4028234e38\n"}) {
    open(toQt(m_scratch.write("plane.pcd", planeFile(outlier))));
    QTest::keyClick(&viewOf("voxel"), Qt::Key_1);
    QTest::keyClick(&viewOf("voxel"), Qt::Key_F);
    EXPECT_GT(shareOf(pictureOf("voxel"), toQt(directionColour({0, 0, 1})), 14), 0.4) << outlier;
    EXPECT_LT(shareOf(pictureOf("cloud"), theme().scene), 0.95) << outlier;
  }
}

TEST_F(Window, RefinesALargeCloudInSlicesToThePictureThatOneDrawGives) {
  pick("backendB", "cpu");
  open("sample:city?points=" + QString::number(5 * graphics().budget.pointsInSlice));
  auto& view = dynamic_cast<CloudView&>(viewOf("cloud"));
  const auto inOneDraw = [&] { return view.picture(view.size(), 1).convertToFormat(QImage::Format_RGB32); };
  const auto onScreen = [&] { return view.grabFramebuffer().convertToFormat(QImage::Format_RGB32); };
  EXPECT_EQ(onScreen(), inOneDraw());
  dragOver(view, {100, 100}, {160, 110});
  EXPECT_TRUE(view.refining());
  EXPECT_NE(onScreen(), inOneDraw());
  settle();
  EXPECT_EQ(onScreen(), inOneDraw());
  choose(pane("cloud").choice(), "Height");
  settle();
  EXPECT_EQ(view.shownLayer(), pane("cloud").layer());
  EXPECT_EQ(onScreen(), inOneDraw());
}

TEST_F(Window, OutlinesTheTilesOfAResultThatHasThem) {
  showTab("sidebar", "Display");
  EXPECT_FALSE(find("tiles").isVisible());
  NormalsReport tiled = report();
  const auto runner = prepareTiled(prepareCpu, tiled.input.cloud, 2, 4000);
  runner->run(state().settings(), {});
  const NormalsResultPtr result = runner->result({});
  tiled.sides[0].run = NormalsRun{{"cpu", 2}, result};
  saveStudy({std::make_shared<const NormalsReport>(tiled)}, m_scratch.path("tiled.vxs"));
  open(toQt(m_scratch.path("tiled.vxs")));
  EXPECT_THAT(m_window.workspace().summary(), testing::EndsWith(formatCount(result->tiles.size(), "tile")));
  const QImage before = pane("voxel").grab().toImage();
  click("tiles");
  settle();
  EXPECT_EQ(pane("voxel").layer()->outlines.size(), result->tiles.size());
  EXPECT_NE(pane("voxel").grab().toImage(), before);
}

TEST(Program, MeasuresItsOwnWindowForBench) {
  const Scratch scratch;
  const Finished run = runProgram(
      {builtProgram("voxelscope"), "sample:room?points=5000", "--measure", scratch.path("a.json")});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(readFile(scratch.path("a.json")),
              testing::AllOf(testing::HasSubstr("5,000 points"), testing::HasSubstr("orbit frame")));
  EXPECT_THAT(runProgram({builtProgram("voxelscope-cli"), "bench", "window/launch", "--iterations=1"}).out,
              testing::HasSubstr("launch to first result"));
  EXPECT_EQ(
      runProgram({builtProgram("voxelscope"), "absent.pcd", "--measure", scratch.path("a.json")}).exitCode,
      1);
}

TEST_F(Window, OrbitsPansAndZoomsEveryPaneTogetherAndKeepsTheCameraAcrossRuns) {
  const OrbitCamera start = camera();
  const QImage cloud = pictureOf("cloud");
  drag(Qt::LeftButton, {60, 10});
  EXPECT_TRUE(camera().pivot() == start.pivot());
  EXPECT_GT(length(camera().eye() - start.eye()), 0.5);
  EXPECT_NE(pictureOf("cloud"), cloud);

  drag(Qt::RightButton, {40, 0});
  EXPECT_LT(dot(camera().pivot() - start.pivot(), camera().right()), -0.1);

  const double distance = length(camera().eye() - camera().pivot());
  QWheelEvent wheel({100, 100}, {}, {}, {0, 120}, Qt::NoButton, {}, Qt::NoScrollPhase, false);
  QApplication::sendEvent(&viewOf("error"), &wheel);
  EXPECT_LT(length(camera().eye() - camera().pivot()), distance);

  const OrbitCamera moved = camera();
  type("voxel", "0.3");
  click("run");
  settle();
  EXPECT_TRUE(camera() == moved);
}

TEST_F(Window, PutsThePivotOnTheDoubleClickedPoint) {
  const OrbitCamera before = camera();
  QWidget& view = viewOf("cloud");
  const QPoint at = view.rect().center() + QPoint(30, 25);
  QTest::mouseDClick(&view, Qt::LeftButton, {}, at);
  const auto pivot =
      before
          .project(camera().pivot(), {static_cast<double>(view.width()), static_cast<double>(view.height())})
          .value_or(ScreenPoint());
  EXPECT_NEAR(pivot.x, at.x(), 4);
  EXPECT_NEAR(pivot.y, at.y(), 4);
  EXPECT_LT(length(camera().eye() - before.eye()), 1e-9);
}

TEST_F(Window, OffersStandardViewsAboutTheChosenUpAxis) {
  QTest::keyClick(&viewOf("cloud"), Qt::Key_1);
  EXPECT_NEAR(camera().backward().z, 1, 1e-9);
  showTab("sidebar", "Display");
  choose(find<QComboBox>("up"), "−y");
  EXPECT_NEAR(camera().backward().y, -1, 1e-9);
  choose(pane("cloud").choice(), "Height");
  settle();
  EXPECT_EQ(pane("cloud").layer()->legend.title, "Height along −y");
}

TEST_F(Window, ChangesThePictureWithEveryDisplayChoice) {
  showTab("sidebar", "Display");
  QImage last = pictureOf("voxel");
  const auto expectChange = [&](const char* what) {
    const QImage now = pictureOf("voxel");
    EXPECT_NE(now, std::exchange(last, now)) << what;
  };
  for (const char* colouring : {"Curvature", "Neighbours", "B's normal", "Status"}) {
    choose(pane("voxel").choice(), colouring);
    expectChange(colouring);
  }
  for (const char* glyph : {"Cubes", "Points"}) {
    choose(find<QComboBox>("glyph"), glyph);
    expectChange(glyph);
  }
  QTest::keyClick(&find("pointSize"), Qt::Key_Right);
  expectChange("point size");
  click("eyeDome");
  expectChange("eye-dome lighting");
  choose(find<QComboBox>("arrows"), "1 voxel in 10");
  expectChange("arrows");
  click("theme");
  expectChange("theme");
  click("theme");
}

TEST_F(Window, MaximisesAndRestoresAPane) {
  const int width = pane("error").width();
  auto& button = find<QToolButton>({}, &pane("error"));
  QTest::mouseClick(&button, Qt::LeftButton);
  EXPECT_LT(shareOf(pictureOf("error"), theme().scene), 0.9);
  EXPECT_GT(pane("error").width(), 3 * width);
  EXPECT_FALSE(pane("cloud").isVisible());
  QTest::mouseClick(&button, Qt::LeftButton);
  EXPECT_LT(shareOf(pictureOf("cloud"), theme().scene), 0.85);
  EXPECT_EQ(pane("error").width(), width);
}

TEST_F(Window, ClipsNoLabelOnASmallLaptop) {
  click("ownSettings");
  settle();
  click("nextWorst");
  for (const char* tab : {"A against B", "Sweep", "Input size", "History"}) {
    showTab("results", tab);
    settle();
    EXPECT_EQ(m_window.size(), QSize(1366, 740));
    for (const QLabel* label : m_window.findChildren<QLabel*>()) {
      if (!label->isVisible() || label->text().isEmpty()) continue;
      if (label->wordWrap()) {
        EXPECT_GE(label->height(), label->heightForWidth(label->width())) << label->text().toStdString();
      } else {
        EXPECT_GE(label->width(), label->fontMetrics().horizontalAdvance(label->text()))
            << label->text().toStdString();
      }
    }
  }
}

}  // namespace
}  // namespace voxelscope::test
