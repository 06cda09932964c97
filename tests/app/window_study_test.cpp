// Sweeps, the history, studies, exports and sequences.

#include "app/gui/normals/normals_workspace.hpp"
#include "core/base/text.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/clouds.hpp"
#include "widgets/charts/tile_grid.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/theme/theme.hpp"

#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QTreeWidget>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowStudy : public Window {
protected:
  void startSweep() {
    showTab("results", "Sweep");
    QTest::keyClicks(&find("sweepVoxels"), "0.1, 0.2");
    QTest::keyClicks(&find("sweepReaches"), "0,3 0,5 0,9");
    click("sweep");
  }

  void clickTile(std::size_t tile) {
    auto& tiles = find<TileGrid>();
    QTest::mouseClick(&tiles, Qt::LeftButton, {}, tiles.areaOf(tile).center().toPoint());
  }
};

TEST_F(WindowStudy, SweepsLoadsAClickedTileEvenMidwayAndSuggests) {
  startSweep();
  clickTile(5);
  settle();
  EXPECT_EQ(report().run(0)->result->settings,
            (NormalsSettings{.voxel = 0.2, .radius = 0.9, .orientation = Orientation::automatic()}));
  const Tiles& tiles = find<TileGrid>().tiles();
  ASSERT_EQ(tiles.tiles.size(), 6);
  EXPECT_EQ(tiles.current, 5);
  for (const Tile& tile : tiles.tiles) EXPECT_TRUE(tile.text.endsWith("°"));
  choose(find<QComboBox>("tileValue"), "Share with a normal");
  EXPECT_TRUE(tiles.tiles[0].text.endsWith("%"));

  auto& pareto = find<XyChart>("pareto");
  const ChartPoint best = pareto.chart().series.at(1).points.back();
  QTest::mouseClick(&pareto, Qt::LeftButton, {}, pareto.positionOf(best).toPoint());
  EXPECT_EQ(tiles.current, best.id);

  clickTile(5);
  choose(find<QComboBox>("facing"), "−z axis");
  click("suggest");
  settle();
  EXPECT_EQ(state().settings().radius, 0.3);
  EXPECT_EQ(state().settings().orientation, Orientation::along(UpAxis::MinusZ));
  EXPECT_THAT(textOf("sweepText"), HasSubstr("radius 0.3 m: its error of"));
  clickEntry("export", "Copy as command");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(),
              HasSubstr("--voxel 0.1,0.2 --normal-radius 0.3,0.5,0.9"));

  QTest::keyClicks(&find("sweepVoxels"), " x");
  click("sweep");
  EXPECT_THAT(textOf("error"), HasSubstr("\"x\" is not a number"));
}

TEST_F(WindowStudy, PlotsTimeAgainstSize) {
  open("sample:room?points=400");
  showTab("results", "Input size");
  click("measureSizes");
  settle();
  EXPECT_EQ(find<XyChart>("scalingChart").chart().series.back().points.back().x, 400);
  EXPECT_THAT(textOf("scalingVerdict"), HasSubstr(gpuInfo().usable() ? "By total time" : "No GPU was timed"));
}

TEST_F(WindowStudy, RecallsAPinnedRunWithItsInputAndSettings) {
  const ReportPtr first = state().report();
  click("pin");
  open("sample:shapes?points=4000");
  showTab("results", "History (1)");
  auto& history = find<QTreeWidget>("history");
  QTest::mouseClick(history.viewport(), Qt::LeftButton, {}, {20, 8});
  settle();
  EXPECT_EQ(state().report(), first);
  EXPECT_EQ(state().settings(), first->sides[0].side.settings);
  EXPECT_EQ(pane("cloud").layer()->points.size(), 12'000);
  EXPECT_EQ(m_window.workspace().openedNames(), first->input.cloud->sourceNames());
  click("unpinRun");
  EXPECT_EQ(history.topLevelItemCount(), 0);
}

TEST_F(WindowStudy, RestoresAllThatWasSaved) {
  click("pin");
  click("ownSettings");
  choose(find<QComboBox>("methodB"), "k nearest");
  choose(pane("voxel").choice(), "Curvature");
  QTest::keyClick(&viewOf("voxel"), Qt::Key_C);
  settle();
  click("nextWorst");
  settle();
  drag(Qt::LeftButton, {40, 10});
  startSweep();
  settle();
  const QImage picture = pictureOf("voxel");
  const std::string inspector = textOf("values");
  const double ms = report().totalMs(1);
  const OrbitCamera before = camera();
  const std::string path = save("Save the study", "work.vxs");

  choose(pane("voxel").choice(), "Status");
  showTab("results", "History");
  open("sample:shapes?points=4000");
  open(toQt(path));
  EXPECT_EQ(pictureOf("voxel"), picture);
  EXPECT_TRUE(camera() == before);
  EXPECT_EQ(textOf("values"), inspector);
  EXPECT_EQ(report().totalMs(1), ms);
  EXPECT_EQ(find<QComboBox>("methodB").currentText(), "k nearest");
  EXPECT_TRUE(find<TileGrid>().isVisible());
  EXPECT_EQ(find<TileGrid>().tiles().tiles.size(), 6);
  EXPECT_EQ(state().history().size(), 1);
  EXPECT_EQ(textOf("measuredOn"), "");
}

TEST_F(WindowStudy, OpensAStudyFromAGpuServerAndNeverRunsTheCpuUnderItsLabel) {
  open(toQt(fixturePath("study-1.vxs")));
  ASSERT_EQ(m_window.error(), "");
  const ReportPtr theirs = state().report();
  EXPECT_THAT(pane("voxel").title().toStdString(), HasSubstr("cuda"));
  EXPECT_LT(shareOf(pictureOf("error"), theme().scene), 0.95);
  const Timings timings = static_cast<TimingChart&>(find("timings")).rows().at(0).timings.value_or(Timings());
  EXPECT_TRUE(timings.gpu);
  if (theirs->machine.summary() == state().machine().summary())
    GTEST_SKIP() << "the study is from a machine like this one";
  EXPECT_THAT(textOf("measuredOn"), HasSubstr("Measured on NVIDIA"));

  click("run");
  settle();
  EXPECT_EQ(report().run(0)->backend, normalsBackends().fastest().name);
  EXPECT_EQ(find<QComboBox>("backendA").currentText(), toQt(report().run(0)->backend));
  EXPECT_TRUE(sameBits(*report().run(0)->result, *theirs->run(0)->result));
  EXPECT_THAT(state().history(), testing::Contains(theirs));
}

TEST_F(WindowStudy, ExportsAFigureAReportAndTables) {
  const QImage before = pictureOf("error");
  const QImage figure(toQt(save("A figure", "f.png")));
  EXPECT_EQ(figure.width(), 4500);
  for (int third = 0; third < 3; ++third) {
    const QImage part = figure.copy(1500 * third + 100, 200, 1300, 1200).scaledToWidth(300);
    EXPECT_THAT(shareOf(part, theme().scene), testing::AllOf(testing::Gt(0.1), testing::Lt(0.9))) << third;
  }
  EXPECT_EQ(pictureOf("error"), before);
  EXPECT_THAT(readFile(save("A report", "r.html")), HasSubstr("data:image/png;base64,iVBORw0KGgo"));
  EXPECT_THAT(readFile(save("The tables", "t.md")),
              HasSubstr("| all | " + std::to_string(report().comparison->all.count) + " |"));
}

}  // namespace
}  // namespace voxelscope::test
