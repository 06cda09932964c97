// The timeline in every workspace, and what is done with a drive's poses.

#include "app/gui/import/import_dialog.hpp"
#include "core/io/image.hpp"
#include "core/normals/report/command.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/drives.hpp"
#include "tests/support/writers.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WindowDrive : public Window {
protected:
  bool startsAgainstPcl() const override { return false; }

  ImportDialog& dialog() {
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    return find<ImportDialog>();
  }

  void fillIn(const QString& box, const std::string& text) {
    find<QLineEdit>(box, &dialog()).setText(toQt(text));
  }

  void press(const QString& button) {
    click(button);
    settle();
  }

  std::vector<double> plotted(const QString& figure) {
    auto& table = find<TableList>("frameFigures");
    const QTreeWidgetItem* row = table.findItems(figure, Qt::MatchStartsWith).value(0);
    if (row == nullptr) return {};
    table.scrollToItem(row);
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {10, table.visualItemRect(row).center().y()});
    std::vector<double> values;
    for (const ChartPoint& point : find<XyChart>("frameChart").chart().series.at(0).points)
      values.push_back(point.y);
    return values;
  }

  static double pointsIn(std::size_t frame) { return static_cast<double>(sweepOfRoom(frame).points.size()); }

  std::string m_sweeps = writeSweeps(m_scratch, "sweeps", 3);
};

TEST_F(WindowDrive, StepsAndPlaysAFolderKeepingTheSettingsAndTheCamera) {
  open(toQt(m_sweeps));
  type("voxel", "0.21");
  drag(Qt::LeftButton, {30, 0});
  const OrbitCamera before = camera();
  press("nextFrame");
  EXPECT_EQ(textOf("frameLabel"), "Frame 1 (0 to 2): 000001.bin");
  press("play");
  EXPECT_EQ(pane("cloud").layer()->points.size(), pointsIn(2));
  EXPECT_EQ(report().run(0)->result->settings.voxel, 0.21);
  EXPECT_TRUE(camera() == before);
  EXPECT_THAT(plotted("time"), testing::AllOf(testing::SizeIs(3), testing::Each(testing::Gt(0))));
  find<QSlider>("frameSlider").setValue(0);
  settle();
  EXPECT_THAT(plotted("points"), ElementsAre(pointsIn(0), pointsIn(1), pointsIn(2)));
  press("worstFrame");
  EXPECT_EQ(textOf("frameLabel"), "Frame 2 (0 to 2): 000002.bin");
  type("voxel", "0.3");
  settle();
  EXPECT_EQ(textOf("framesMeasured"), "1 of 3 measured");
  open("sample:shapes?points=4000");
  EXPECT_FALSE(find("timeline").isVisible());
}

TEST_F(WindowDrive, StopsAtABadFrameAndPlaysOnPastIt) {
  m_scratch.write("sweeps/000001.bin", "odd");
  open(toQt(m_sweeps));
  press("play");
  EXPECT_THAT(textOf("error"), HasSubstr("000001.bin"));
  EXPECT_EQ(textOf("frameLabel"), "Frame 1 did not load; showing frame 0");
  press("play");
  EXPECT_EQ(textOf("frameLabel"), "Frame 2 (0 to 2): 000002.bin");
  EXPECT_EQ(textOf("framesMeasured"), "2 of 3 measured");
}

TEST_F(WindowDrive, TakesAnEditWhileItPlays) {
  open(toQt(m_sweeps));
  click("play");
  type("voxel", "0.33");
  settle();
  EXPECT_EQ(report().run(0)->result->settings.voxel, 0.33);
  EXPECT_EQ(report().input.cloud->points.size(), pointsIn(2));
}

TEST_F(WindowDrive, ARecordingPlaysInEveryWorkspaceAndGoesOnFromAStudy) {
  REQUIRE_MODULE("rosbags");
  const std::string bag = writeRecording(m_scratch, "drive", "bag_lz4");
  for (const auto& [title, figure] : {std::pair("Normals", "share with"),
                                      {"BEV", "filled cells"},
                                      {"Sparse conv", "sites 3"},
                                      {"Image", "time"}}) {
    SCOPED_TRACE(title);
    m_window.workspaceCalled(QString(title).section(' ', 0, 0).toLower().toStdString());
    open(toQt(bag));
    press("play");
    EXPECT_EQ(textOf("frameLabel"), "Frame 4 (0 to 4)");
    const std::vector<double> values = plotted(figure);
    EXPECT_THAT(values, testing::AllOf(testing::SizeIs(5), testing::Each(testing::Gt(0))));
    EXPECT_THAT(m_window.workspace().command(), HasSubstr("--frame 4"));
    EXPECT_THAT(readFile(save("The tables", "frames.csv")), HasSubstr("drive.bag, frame 3"));
    open(toQt(save("Save the study", "drive.vxs")));
    EXPECT_EQ(plotted(figure), values);
    press("previousFrame");
    EXPECT_THAT(m_window.workspace().command(), HasSubstr("--frame 3"));
    EXPECT_EQ(textOf("framesMeasured"), "5 of 5 measured");
    for (const char* name : {"frames.csv", "drive.vxs"}) std::filesystem::remove(m_scratch.path(name));
  }
}

TEST_F(WindowDrive, OffersTheTopicsAsText) {
  REQUIRE_MODULE("rosbags");
  open(toQt(writeRecording(m_scratch, "layouts", "mcap")));
  auto& topics = find<QComboBox>("topic", &dialog());
  EXPECT_TRUE(topics.itemText(0).startsWith("/<b>=1+1"));
  choose(topics, "/livox  (1 frame)");
  press("import");
  EXPECT_NE(report().input.cloud->field("reflectivity"), nullptr);
  EXPECT_EQ(textOf("error"), "");
}

TEST_F(WindowDrive, AsksForADepthImagesCameraAndSendsPicturesToTheirWorkspace) {
  REQUIRE_MODULE("PIL");
  const Scratch pictures;
  writeFilesWith("PIL", pictures);
  open(toQt(pictures.path("depth/whole.png")));
  EXPECT_FALSE(find("import").isEnabled());
  fillIn("intrinsics", "2,2,2,1");
  EXPECT_THAT(textOf("importFacts"), HasSubstr("1 to 4 m at an assumed 1000"));
  fillIn("depthScale", "2000");
  press("import");
  EXPECT_EQ(report().input.cloud->bounds.max.z, 2);
  open(toQt(pictures.path("")));
  EXPECT_FALSE(m_window.workspace().hasScene());
  EXPECT_TRUE(find("timeline").isVisible());
}

TEST_F(WindowDrive, PosesGiveAHeatmapOfStabilityAndAMap) {
  open(toQt(m_sweeps));
  press("frameSource");
  fillIn("poses", writePoses(m_scratch, 2));
  EXPECT_THAT(textOf("importFailure"), HasSubstr("2 poses for 3 frames"));
  writePoses(m_scratch, 3);
  fillIn("poses", m_scratch.path("./poses.txt"));
  press("import");
  pick("backendB", "The frame before");
  press("play");
  EXPECT_EQ(pane("error").title(), "Stability of A");
  EXPECT_THAT(plotted("angle to the frame"),
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::Lt(8))));
  EXPECT_THAT(m_window.workspace().command(),
              testing::AllOf(HasSubstr("--frame 2 --poses"), HasSubstr("--against previous"),
                             testing::Not(HasSubstr("--columns"))));

  press("frameSource");
  QTest::keyClick(&find("accumulate", &dialog()), Qt::Key_Space);
  press("import");
  EXPECT_EQ(report().input.cloud->points.size(), pointsIn(0) + pointsIn(1) + pointsIn(2));
  EXPECT_FALSE(find("timeline").isVisible());
}

TEST_F(WindowDrive, RegistersAFrameAndShowsThePairBeforeAndAfter) {
  open(toQt(m_sweeps));
  press("nextFrame");
  showTab("results", "Register");
  press("register");
  EXPECT_THAT(textOf("registerText"),
              testing::AllOf(HasSubstr("Onto 000000.bin"), HasSubstr("0.30"), HasSubstr("all six")));
  const auto farthestFromRoom = [&](const QString& name) {
    double farthest = 0;
    for (const Vec3f point : pane(name).layer()->points.positions)
      farthest = std::max(farthest, distanceFromRoom(poseAtFrame(1)(point.as<double>())));
    return farthest;
  };
  EXPECT_GT(farthestFromRoom("before"), 0.3);
  EXPECT_LT(farthestFromRoom("after"), 0.15);
  EXPECT_TRUE(pane("residuals").isVisible() && pane("residuals").legend().scale);
  press("nextFrame");
  EXPECT_THAT(textOf("registerText"), HasSubstr("Onto 000001.bin"));
  pick("registerTarget", "A file…", m_sweeps + "/000000.bin");
  EXPECT_THAT(m_window.workspace().command(),
              HasSubstr("register " + m_sweeps + "/000002.bin " + m_sweeps + "/000000.bin"));
  click("copyTransform");
  EXPECT_NEAR(QGuiApplication::clipboard()->text().simplified().section(' ', 3, 3).toDouble(), 0.6, 0.01);
  showTab("results", "Sweep");
  EXPECT_TRUE(pane("cloud").isVisible());
}

}  // namespace
}  // namespace voxelscope::test
