// Choosing the sides, and finding out why they differ.

#include "app/gui/normals/normals_workspace.hpp"
#include "core/base/text.hpp"
#include "core/normals/display/voxel_layers.hpp"
#include "core/normals/writer.hpp"
#include "kernels/gpu.hpp"
#include "tests/app/window_driver.hpp"
#include "widgets/charts/histogram_chart.hpp"
#include "widgets/scene/view_overlay.hpp"
#include "widgets/theme/theme.hpp"

#include <fmt/core.h>

#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowInspect : public Window {
protected:
  const Inspection* selected() const { return normals().selection().inspection(); }

  QPoint placeOf(Vec3d position) {
    const ScreenPoint at = camera().project(position, pane("error").viewport()).value_or(ScreenPoint());
    return QPointF(at.x, at.y).toPoint();
  }

  void compareTwoRadii() {
    click("ownSettings");
    QTest::keyClick(&find<QSlider>({}, &find("normal_radiusB")), Qt::Key_PageUp);
    settle();
  }
};

TEST_F(WindowInspect, PicksMillimetresAtUtmCoordinatesAndShowsNamesAsText) {
  std::string rows = "x,y,z,<b>i&amp;</b>\n";
  for (int i = 0; i < 100; ++i)
    rows += fmt::format("51270{}.123,540350{}.456,300.789,{}\n", i % 10, i / 10, i);
  open(toQt(m_scratch.write("<h1>utm.csv", rows)));
  type("voxel", "0.5");
  settle();
  QTest::keyClick(&viewOf("error"), Qt::Key_1);
  QTest::mouseClick(&viewOf("error"), Qt::LeftButton, {},
                    placeOf(Vec3d{512'704.123, 5'403'505.456, 300.789} - state().input().cloud->origin));
  settle();
  EXPECT_THAT(textOf("values"),
              testing::AllOf(HasSubstr("512704.123"), HasSubstr("5403505.456"), HasSubstr("300.789")));
  EXPECT_THAT(readFile(save("Side A's normals", "a.csv")), HasSubstr("\n512704.123"));

  choose(pane("cloud").choice(), "<b>i&amp;</b>");
  settle();
  EXPECT_EQ(pane("cloud").layer()->legend.title, "<b>i&amp;</b>");
  for (const QLabel* label : m_window.findChildren<QLabel*>()) {
    const bool named = label->text().contains("<h1>") || label->text().contains("<b>i&");
    EXPECT_TRUE(!named || label->textFormat() == Qt::PlainText) << label->text().toStdString();
  }
  for (const QWidget* widget : m_window.findChildren<QWidget*>())
    EXPECT_FALSE(widget->toolTip().contains("<h1>") || widget->toolTip().contains("<b>i&"))
        << widget->toolTip().toStdString();
  const std::string page = readFile(save("A report", "a.html"));
  EXPECT_THAT(page, testing::AllOf(HasSubstr("&#60;h1&#62;utm.csv"), testing::Not(HasSubstr("<b>i&"))));
}

TEST_F(WindowInspect, ShowsAVoxelOnHoverAndSelectsItInEveryPaneOnClick) {
  QTest::keyClick(&viewOf("error"), Qt::Key_1);
  const NormalsResultPtr a = report().run(0)->result;
  const Voxel& highest = a->voxels.back();
  const QPoint at = placeOf(a->position(highest));
  sendMove(viewOf("error"), at);
  settle();
  EXPECT_THAT(pane("error").overlay().hoverText().toStdString(),
              HasSubstr(formatCount(highest.neighbours(), "neighbour")));

  const QImage before = pane("cloud").grab().toImage();
  const OrbitCamera still = camera();
  QTest::mouseClick(&viewOf("error"), Qt::LeftButton, {}, at);
  settle();
  ASSERT_NE(selected(), nullptr);
  EXPECT_EQ(selected()->index, a->voxels.size() - 1);
  EXPECT_THAT(textOf("values"), HasSubstr("neighbours|" + formatCount(highest.neighbours()) + "|"));
  EXPECT_NE(pane("cloud").grab().toImage(), before);
  EXPECT_TRUE(camera() == still);

  drag(Qt::LeftButton, {30, 0});
  type("normal_radius", "0.9");
  settle();
  ASSERT_NE(selected(), nullptr);
  EXPECT_EQ(selected()->a.position, a->position(highest));
  EXPECT_GT(selected()->a.neighbours.size(), highest.neighbours());

  QTest::mouseClick(&viewOf("error"), Qt::LeftButton, {}, {2, 2});
  settle();
  EXPECT_EQ(selected(), nullptr);
}

TEST_F(WindowInspect, TakesTwoActionsForTwoRadiiAndOneMoreForTheCauseOfTheWorst) {
  if (const std::string scan = dataPath("pcd/room_scan1.pcd"); std::filesystem::exists(scan))
    open(toQt(scan));
  compareTwoRadii();
  EXPECT_GT(report().sides[1].side.settings.radius, state().settings().radius);
  EXPECT_TRUE(pane("error").message().isEmpty());
  click("nextWorst");
  settle();
  ASSERT_NE(selected(), nullptr);
  EXPECT_EQ(selected()->angle, report().comparison->all.max);
  EXPECT_THAT(textOf("sentence"), HasSubstr(" and B used "));
  EXPECT_LT(length(camera().pivot() - selected()->a.position), 1e-6);

  click("nextWorst");
  settle();
  EXPECT_EQ(selected()->index, worstVoxels(*report().comparison, 2).back());
  click("previousWorst");
  settle();
  EXPECT_THAT(textOf("angle"), HasSubstr("the worst"));
}

TEST_F(WindowInspect, HighlightsTheVoxelsUnderADragOverTheHistogram) {
  compareTwoRadii();
  const QImage whole = pictureOf("error");
  QWidget& histogram = find("histogram");
  dragOver(histogram, {histogram.width() - 60, 20}, {histogram.width() + 30, 20});
  EXPECT_NE(pictureOf("error"), whole);
  const double lowest = m_window.workspace().view().choices().highlight.value_or(AngleRange()).low;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(
      report().comparison->voxels, [=](const auto& voxel) { return voxel.angle >= lowest; }));
  EXPECT_THAT(count, testing::AllOf(testing::Gt(0), testing::Lt(report().comparison->matched / 2)));
  EXPECT_EQ(pane("error").layer()->glyphs.size(), count);
  EXPECT_EQ(pane("voxel").layer()->glyphs.size(), count);
  EXPECT_THAT(textOf("highlight"), HasSubstr(formatCount(count, "voxel")));
  click("unlight");
  EXPECT_EQ(pictureOf("error"), whole);
}

TEST_F(WindowInspect, ClipsEveryPaneButNoFigure) {
  const std::string counts = textOf("counts");
  showTab("sidebar", "Display");
  click("clips");
  QWidget& range = find("clipX");
  dragOver(range, {8, 10}, {range.width() / 2, 10});
  settle();
  const Box<double>& bounds = state().input().cloud->bounds;
  for (const Marks* marks :
       {&pane("cloud").layer()->points, &pane("voxel").layer()->glyphs, &pane("error").layer()->glyphs}) {
    ASSERT_GT(marks->size(), 100);
    for (const Vec3f& point : marks->positions)
      ASSERT_TRUE(point.x > bounds.centre().x - 0.1 && point.z < bounds.max.z - 0.5);
  }
  EXPECT_EQ(textOf("counts"), counts);
}

TEST_F(WindowInspect, ComparesWithTheTruthWithAnotherGridAndWithAFile) {
  choose(find<QComboBox>("backendB"), "Ground truth");
  settle();
  EXPECT_GT(report().comparison->all.mean, 1);
  EXPECT_EQ(textOf("speedups"), "");

  choose(find<QComboBox>("backendB"), "reference");
  click("ownSettings");
  type("voxelB", "0.23");
  settle();
  EXPECT_THAT(textOf("counts"), HasSubstr("by nearest centroid"));
  click("sameCentroids");
  settle();
  EXPECT_THAT(textOf("counts"), HasSubstr("on the same centroids"));
  click("sameCentroids");
  settle();

  saveNormals(*report().run(0)->result, m_scratch.path("<i>mine.csv"));
  choose(find<QComboBox>("backendB"), "A result file…");
  enterFileName(m_scratch.path("<i>mine.csv"));
  settle();
  EXPECT_EQ(find<QComboBox>("backendB").currentText(), "<i>mine.csv");
  EXPECT_THAT(textOf("counts"), HasSubstr("matched by cell, 0 unmatched"));
  EXPECT_EQ(report().comparison->all.max, 0);
}

TEST_F(WindowInspect, LeavesBOnItsOldMethodWhereItLacksTheNewOne) {
  choose(find<QComboBox>("method"), "Multi-scale");
  choose(find<QComboBox>("facing"), "−x axis");
  type("scales", "2");
  settle();
  EXPECT_EQ(report().run(0)->result->settings.scales, 2);
  EXPECT_EQ(report().run(1)->result->settings.method, Method::Radius);
  for (const Voxel& voxel : report().run(0)->result->voxels) ASSERT_FALSE(voxel.normal.x > 0);
  EXPECT_FALSE(find("neighbours").isVisible());
}

TEST_F(WindowInspect, TheKeyboardHighlightsBarsOfTheHistogram) {
  compareTwoRadii();
  auto& chart = find<HistogramChart>("histogram");
  const auto& highlight = m_window.workspace().view().choices().highlight;
  QTest::keyClick(&chart, Qt::Key_Right);
  QTest::keyClick(&chart, Qt::Key_Right);
  EXPECT_EQ(highlight, chart.histogram().rangeOf(1, 1));
  QTest::keyClick(&chart, Qt::Key_Right, Qt::ShiftModifier);
  EXPECT_EQ(highlight, chart.histogram().rangeOf(1, 2));
  QTest::keyClick(&chart, Qt::Key_Backspace);
  EXPECT_FALSE(highlight);
}

}  // namespace
}  // namespace voxelscope::test
