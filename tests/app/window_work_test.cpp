// Opening, running, cancelling and saving through the window.

#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "kernels/gpu.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QMimeData>
#include <QSlider>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>
#include <numeric>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

const std::string kTriangle = "FIELDS x y z <b>&x\nPOINTS 3\nDATA ascii\n0 0 1 5\n1 0 1 6\n0 1 1 7\n";

class WindowWork : public Window {
protected:
  const std::vector<TimingRow>& timingRows() { return static_cast<TimingChart&>(find("timings")).rows(); }
};

TEST_F(WindowWork, ShowsTheComparisonAndBothSidesTimings) {
  const Comparison& comparison = *state().report()->comparison;
  EXPECT_THAT(textOf("summary"), HasSubstr("12,000 points → " + formatCount(comparison.matched, "voxel")));
  EXPECT_THAT(textOf("counts"), HasSubstr(formatCount(comparison.matched) + " matched by cell, 0 unmatched"));
  EXPECT_THAT(textOf("angles"), HasSubstr(formatDegrees(comparison.stable.p99)));
  EXPECT_THAT(textOf("speedups"), HasSubstr("than pcl (host input to host result)"));
  const auto& counts = static_cast<HistogramChart&>(find("histogram")).histogram().counts;
  EXPECT_EQ(std::accumulate(counts.begin(), counts.end(), std::size_t{0}), comparison.all.count);
  ASSERT_EQ(timingRows().size(), 2);
  EXPECT_EQ(timingRows()[0].backend, gpuInfo().usable() ? "cuda" : "cpu");
  EXPECT_TRUE(timingRows()[0].timings && timingRows()[1].timings);
}

TEST_F(WindowWork, GreysOutGpuBackendsOnlyWithoutAGpu) {
  const auto& choice = find<QComboBox>("backendA");
  const QModelIndex cuda = choice.model()->index(choice.findText("cuda"), 0);
  EXPECT_EQ(cuda.flags().testFlag(Qt::ItemIsEnabled), gpuInfo().usable());
  EXPECT_THAT(cuda.data(Qt::ToolTipRole).toString().toStdString(), HasSubstr(gpuInfo().unavailable));
}

TEST_F(WindowWork, RunsAgainAsASliderMovesAndShowsOnlyTheLastAnswer) {
  const NormalsSettings suggested = state().settings();
  for (int step = 0; step < 6; ++step) QTest::keyClick(&find<QSlider>({}, &find("voxel")), Qt::Key_Right);
  EXPECT_THAT(pane("error").message().toStdString(), HasSubstr("Out of date"));
  settle();
  const NormalsSettings settings = state().settings();
  EXPECT_GT(settings.voxel, 1.5 * suggested.voxel);
  EXPECT_NEAR(settings.radius / settings.voxel, 3, 1e-9);
  EXPECT_EQ(report().run(0)->result->settings, settings);
  EXPECT_FLOAT_EQ(pane("error").layer()->voxel, settings.voxel);

  click("linked");
  type("voxel", "0,25");
  EXPECT_EQ(
      state().settings(),
      (NormalsSettings{.voxel = 0.25, .radius = settings.radius, .orientation = Orientation::automatic()}));
  type("normal_radius", "-1");
  EXPECT_THAT(textOf("error"), HasSubstr("must be between"));
  click("suggested");
  EXPECT_EQ(state().settings(), suggested);
}

TEST_F(WindowWork, BenchmarksEveryAvailableBackend) {
  choose(find<QComboBox>("backendB"), "reference");
  click("benchmark");
  settle();
  ASSERT_EQ(timingRows().size(), std::ranges::count_if(normalsBackends().all(), &NormalsBackend::available));
  EXPECT_EQ(timingRows()[1].backend, "reference");
  for (const TimingRow& row : timingRows()) EXPECT_TRUE(row.timings) << row.backend.toStdString();
}

TEST_F(WindowWork, SaysThatPclOverflowsAndStillShowsSideA) {
  type("voxel", "0.001");
  settle();
  EXPECT_THAT(textOf("warnings"), HasSubstr("would return the input unfiltered"));
  EXPECT_TRUE(timingRows()[0].timings);
  EXPECT_FALSE(timingRows()[1].timings);
  EXPECT_TRUE(pane("voxel").message().isEmpty());
  EXPECT_THAT(pane("error").message().toStdString(), HasSubstr("pcl did not run"));
  EXPECT_EQ(textOf("speedups"), "");
}

TEST_F(WindowWork, CancelsLongWorkAndKeepsWhatWasOpen) {
  const CloudPtr before = state().input().cloud;
  m_window.open({"sample:city?points=50000000"});
  QTest::qWait(100);
  ASSERT_FALSE(m_window.settled());
  QTest::keyClick(&m_window, Qt::Key_Escape);
  EXPECT_TRUE(m_window.settled());
  click("run");
  settle();
  EXPECT_EQ(state().report()->input.cloud, before);
}

TEST_F(WindowWork, DoesNotPassOldResultsOffAsABackendChosenDuringALoad) {
  m_window.open({"sample:city?points=50000000"});
  choose(find<QComboBox>("backendA"), "reference");
  QTest::keyClick(&m_window, Qt::Key_Escape);
  EXPECT_EQ(report().run(0), nullptr);
  EXPECT_THAT(pane("voxel").message().toStdString(), HasSubstr("Out of date"));
}

TEST_F(WindowWork, ShowsABadFilesCauseInPlaceAndKeepsTheResults) {
  open(toQt(m_scratch.write("<i>bad.pcd", "FIELDS a\nPOINTS 0\nDATA ascii\n")));
  EXPECT_THAT(textOf("error"), HasSubstr("<i>bad.pcd: it has no x, y and z fields"));
  EXPECT_TRUE(state().report()->comparison);
}

TEST_F(WindowWork, OpensAnEmptyCloudWithAWarning) {
  open(toQt(m_scratch.write("none.pcd", "FIELDS x y z\nPOINTS 0\nDATA ascii\n")));
  EXPECT_THAT(textOf("warnings"), HasSubstr("no usable points"));
  EXPECT_EQ(shareOf(pictureOf("voxel"), theme().scene), 1);
}

TEST_F(WindowWork, OpensByDropByDialogAndFromTheRecentFiles) {
  QMimeData files;
  files.setUrls({QUrl::fromLocalFile(toQt(m_scratch.write("a.pcd", kTriangle))),
                 QUrl::fromLocalFile(toQt(m_scratch.write("b.pcd", kTriangle)))});
  QDragEnterEvent enter({500, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QDropEvent drop({500, 300}, Qt::CopyAction, &files, Qt::LeftButton, {});
  QApplication::sendEvent(&m_window, &enter);
  QApplication::sendEvent(&m_window, &drop);
  settle();
  EXPECT_THAT(textOf("facts"), HasSubstr("6 points"));
  EXPECT_EQ(pane("cloud").choice().itemText(1), "<b>&x");

  click("open");
  enterFileName(m_scratch.write("c.pcd", kTriangle));
  settle();
  EXPECT_THAT(textOf("facts"), HasSubstr("3 points"));

  clickEntry("open", "a.pcd and 1 more");
  settle();
  EXPECT_EQ(state().input().cloud->name(), "a.pcd and 1 more file");
}

TEST_F(WindowWork, OpensASampleWithAChosenPointCount) {
  clickEntry("samples", "With a point count");
  auto& dialog = find<QDialog>();
  choose(find<QComboBox>({}, &dialog), "street: a street seen by a spinning LiDAR");
  find<QSpinBox>("points").setValue(4321);
  QTest::keyClick(&dialog, Qt::Key_Return);
  settle();
  EXPECT_EQ(state().input().cloud->name(), "sample:street?points=4321");
  EXPECT_EQ(pane("cloud").layer()->legend.title, "intensity");
}

TEST_F(WindowWork, SavesSideAsNormalsEvenIfClosedAtOnce) {
  clickEntry("export", "Side A's normals");
  enterFileName(m_scratch.path("out"));
  EXPECT_FALSE(m_window.close());
  settle();
  EXPECT_FALSE(m_window.isVisible());
  EXPECT_EQ(openCloud({m_scratch.path("out.pcd")})->points.size(), report().run(0)->result->voxels.size());
}

TEST(Program, SavesAScreenshotOrSaysWhyNot) {
  const Scratch scratch;
  const std::string program = builtProgram("voxelscope");
  const Finished saved = runProgram({program, "sample:shapes?points=5000", "--workspace", "normals", "--size",
                                     "1200x700", "--screenshot", scratch.path("w.png")});
  EXPECT_EQ(saved.exitCode, 0) << saved.err;
  EXPECT_EQ(QImage(toQt(scratch.path("w.png"))).size(), QSize(1200, 700));
  const Finished missing = runProgram({program, "absent.pcd", "--screenshot", scratch.path("x.png")});
  EXPECT_EQ(missing.exitCode, 1);
  EXPECT_THAT(missing.err, HasSubstr("absent.pcd: cannot open it"));
  EXPECT_EQ(runProgram({program, "--workspace", "kitchen"}).exitCode, 2);
}

}  // namespace
}  // namespace voxelscope::test
