// The Image workspace and the timing views that all workspaces share, driven through the real window.

#include "app/gui/image/image_workspace.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/charts/timeline_chart.hpp"
#include "widgets/charts/timing_card.hpp"
#include "widgets/theme/theme.hpp"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <set>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowImage : public Window {
protected:
  QStringList firstInputs() override { return {"sample:chart?size=333x200"}; }

  const ImageWorkspace& image() const { return dynamic_cast<const ImageWorkspace&>(m_window.workspace()); }
  const ImageReport& result() const { return *image().state().report(); }
  ImageView& view(const QString& name) { return find<ImageView>({}, &find(name + "Pane")); }
  static void scroll(QWidget& widget, QPoint at, int notches) {
    QWheelEvent wheel(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &wheel);
  }
};

TEST_F(WindowImage, ZoomsAllPanesTogetherDownToAPixelAndItsThread) {
  choose(find<QComboBox>({}, &find("inputPane")), "cuda-basic");
  const QPoint at = view("output").geometry().toScreen({229.5, 10.5}).toPoint();
  scroll(view("output"), at, 9);
  EXPECT_GT(view("input").geometry().viewport().scale, 25);
  EXPECT_EQ(view("input").geometry().viewport().scale, view("difference").geometry().viewport().scale);
  EXPECT_GT(shareOf(view("input").grab().toImage(), Qt::red), 0.7);
  EXPECT_GT(shareOf(view("output").grab().toImage(), QColor(76, 76, 76)), 0.7);

  enter("pixel", "229, 10");
  QTest::keyClick(&view("input"), Qt::Key_Right);
  EXPECT_THAT(textOf("values"), HasSubstr("230, 10:  255, 0, 0 → 76"));
  EXPECT_THAT(textOf("owner"), HasSubstr("|13 of 261|thread in it|232 of 256|warp, lane|7, 8"));
  type("block_size", "64");
  settle();
  EXPECT_THAT(textOf("owner"), HasSubstr("55 of 1,041"));
  type("block_size", "100");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("multiple of 32"));
  enter("pixel", "333, 0");
  EXPECT_THAT(textOf("values"), HasSubstr("is no pixel"));
}

TEST_F(WindowImage, TheWheelReachesNoTabThatIsHidden) {
  auto& tabs = find<QTabWidget>("results");
  std::set<int> reached;
  for (int turn = 0; turn < tabs.count(); ++turn) {
    scroll(*tabs.tabBar(), {10, 10}, -1);
    EXPECT_TRUE(tabs.isTabVisible(tabs.currentIndex()));
    reached.insert(tabs.currentIndex());
  }
  EXPECT_GT(reached.size(), 1);
}

TEST_F(WindowImage, TheDifferenceLightsUpForTheTruncatingFormulaAlone) {
  const QColor darker(0x56b4e9);
  enter("pixel", "160, 100");
  pick("zoom", "Blocks");
  EXPECT_EQ(find<PaneFrame>("differencePane").title(), "A and B are equal");
  EXPECT_EQ(shareOf(view("difference").grab().toImage(), darker), 0);
  pick("backendA", "float-truncated");
  EXPECT_GT(shareOf(view("difference").grab().toImage(), darker), 0.25);
  pick("backendB", "None");
  EXPECT_EQ(view("difference").message(), "There is no side B.");
}

TEST_F(WindowImage, SavesAndReopensItsWorkAndKeepsItWhenAFileIsBad) {
  pick("op", "BGR to RGB");
  type("frames", "5");
  enter("pixel", "3, 4");
  choose(find<PaneFrame>("inputPane").choice(), "No overlay");
  const double total = result().totalMs(0);
  EXPECT_EQ(readImage(save("Side A's image", "out.png")).pixels, result().run(0)->result->bytes);
  EXPECT_THAT(readFile(save("The timeline", "trace.json")), HasSubstr("\"frame\": 4"));
  EXPECT_THAT(readFile(save("A report", "report.html")), HasSubstr("--op swap --frames 5"));
  showTab("results", "Kernel");
  const std::string study = save("Save the study", "study.vxs");
  showTab("results", "Timing");
  open(toQt(m_scratch.write("bad.png", "no")));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("bad.png: "));
  EXPECT_EQ(result().totalMs(0), total);

  open("sample:room?points=2000");
  EXPECT_GT(report().run(0)->result->voxels.size(), 0);
  open(toQt(m_scratch.path("out.png")));
  EXPECT_EQ(result().job.settings.frames, 1);
  choose(find<PaneFrame>("inputPane").choice(), "cuda");
  open(toQt(study));
  EXPECT_FALSE(image().choices().overlay);
  EXPECT_EQ(result().totalMs(0), total);
  EXPECT_EQ(image().choices().pinned, (Pixel{3, 4}));
  EXPECT_TRUE(find<QWidget>("sourceText").isVisible());
}

TEST(TimingCard, WarnsOfASharedGpuOnlyWhileItsPassesDisagree) {
  TimingCard card;
  const auto show = [&card](double deviceMs) {
    GpuTimings gpu{};
    gpu.device = summarise({deviceMs});
    card.setTimings({{.side = "A", .backend = "cuda", .timings = Timings{summarise({1}), {}, gpu}}}, {});
  };
  const QLabel& notice = *card.findChild<QLabel*>("disturbances");
  show(5);
  EXPECT_TRUE(notice.isVisibleTo(&card));
  EXPECT_THAT(notice.text().toStdString(), HasSubstr("cuda: The device's work took 5× the total"));
  show(0.5);
  EXPECT_FALSE(notice.isVisibleTo(&card));
}

TEST_F(WindowImage, EveryWorkspaceHasATimelineBandwidthsAndAVerdict) {
  for (const char* workspace : {"Image", "Normals", "BEV", "Sparse conv"}) {
    showWorkspace(workspace);
    if (QString(workspace).startsWith("Sparse")) showTab("results", "Timing");
    clickTab(find<QTabBar>("timingView"), "Timeline");
    click("commonScale");  // So that side A fills the width.
    auto& timeline = find<TimelineChart>("timeline");
    const Timings timings = m_window.workspace().timingRows().at(0).timings.value_or(Timings());
    // Measured spans can have a gap at any one place, and orienting follows a GPU's work in a lane of its
    // own.
    double x = timeline.width() / 2.0;
    const Span* span = nullptr;
    while (span == nullptr && ++x < timeline.width()) {
      for (double y = 19; span == nullptr && y < 50; y += 5) span = timeline.spanAt({x, y});
    }
    ASSERT_NE(span, nullptr) << workspace;
    EXPECT_NEAR((span->startMs + span->endMs) / 2, endMs(timings.trace) * x / timeline.width(),
                (span->endMs - span->startMs) / 2 + 0.1 * endMs(timings.trace));
    scroll(timeline, {timeline.width(), 19}, 3);
    EXPECT_GT(timeline.window().first, 0.5);
    EXPECT_DOUBLE_EQ(timeline.window().second, 1);
    ASSERT_FALSE(timings.bandwidths.empty()) << workspace;
    for (const Bandwidth& row : timings.bandwidths)
      EXPECT_GT(std::min(row.bytes, row.ceiling), 0) << workspace;
    if (QString(workspace) != "Image") clickTab(find<QTabBar>("timingView"), "Bandwidth");
    const char* advice = timings.fit ? "Orienting takes" : "of the stages' time";
    const char* onGpu = disturbanceOf(timings).empty() ? advice : "probably shared";
    EXPECT_THAT(textOf("timingVerdict"), HasSubstr(timings.gpu ? onGpu : "Nothing ran on a GPU"));
  }
}

TEST_F(WindowImage, ResultsThatArriveLeaveAloneWhatIsBeingTyped) {
  auto& box = find<QLineEdit>({}, &find("frames"));
  click("run");
  box.selectAll();
  QTest::keyClicks(&box, "7");
  settle();
  EXPECT_EQ(box.text(), "7");
  QTest::keyClick(&box, Qt::Key_Return);
  settle();
  EXPECT_EQ(result().job.settings.frames, 7);
}

}  // namespace
}  // namespace voxelscope::test
