// The BEV workspace, driven through the real window.

#include "app/gui/bev/bev_workspace.hpp"
#include "core/bev/calibration.hpp"
#include "core/bev/map_file.hpp"
#include "core/io/npy.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/rigs.hpp"
#include "widgets/bev/camera_view.hpp"
#include "widgets/bev/map_view.hpp"
#include "widgets/charts/timing_chart.hpp"
#include "widgets/charts/vector_chart.hpp"
#include "widgets/charts/xy_chart.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QLineEdit>
#include <QTest>
#include <QTreeWidget>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WindowBev : public Window {
protected:
  /// The sample is opened as a rig file, with a small sweep.
  QStringList firstInputs() override {
    saveRig(openRig("sample:street?points=6000"), m_scratch.path("rig.json"));
    return {toQt(m_scratch.path("rig.json"))};
  }

  const BevWorkspace& bev() const { return dynamic_cast<const BevWorkspace&>(m_window.workspace()); }
  const BevReport& result() const { return *bev().state().report(); }
  MapView& map(const QString& name = "mapPane") { return find<MapView>({}, &find(name)); }
  QPoint onMap(double x, double y) { return map().geometry().toScreen({x, y, 0}).toPoint(); }
  QPoint onTile(std::size_t tile) {
    const MapPainter sheet = map().geometry();
    QRect area;
    for (int y = 0; y < map().height(); y += 4) {
      for (int x = 0; x < map().width(); x += 4) {
        if (sheet.tileAt(QPointF(x, y)) == tile) area |= QRect(x, y, 1, 1);
      }
    }
    return area.center();
  }

  void look(const QString& entry) {
    choose(find<PaneFrame>("mapPane").choice(), entry);
    settle();
  }

  /// Small enough for the reference backend to be quick.
  void liftFewPixels() {
    choose(find<QComboBox>("method"), "lift-max");
    enter("size", "12x20");
  }
};

TEST_F(WindowBev, OpensOnATopViewWithTheAxesRight) {
  EXPECT_EQ(result().request.settings.method, BevMethod::FastBev);
  EXPECT_THAT(find<PaneFrame>("mapPane").title().toStdString(), HasSubstr("% filled"));
  EXPECT_EQ(find<PaneFrame>("differencePane").title(), "A and B are equal");
  EXPECT_THAT(textOf("costs"), HasSubstr("lookup table, built once"));
  EXPECT_TRUE(find<TimingChart>("timings").rows().at(1).timings);
  EXPECT_LT(shareOf(pictureOf("scene"), theme().scene), 0.7);
  // Ahead is up and left is left. Behind on the left stands a red bus, and behind on the right a blue car.
  EXPECT_LT(onMap(10, 0).y(), onMap(0, 0).y());
  EXPECT_LT(onMap(0, 10).x(), onMap(0, 0).x());
  const QImage picture = map().grab().toImage();
  const QColor bus = picture.pixelColor(onMap(-17, 4));
  const QColor car = picture.pixelColor(onMap(-17, -0.3));
  EXPECT_GT(bus.red(), 2 * bus.blue());
  EXPECT_GT(car.blue(), 2 * car.red());
}

TEST_F(WindowBev, PointingAtACellLightsItsPixelsAndAtAPixelDrawsItsRay) {
  liftFewPixels();
  auto& strip = find<CameraView>("strip");
  EXPECT_EQ(shareOf(strip.grab().toImage(), toQt(kRingColour)), 0);
  sendMove(map(), onMap(2.2, 0.2));
  settle();
  EXPECT_THAT(textOf("probe"), HasSubstr("of FRONT"));
  EXPECT_EQ(find<VectorChart>("vector").vectors()[0].size(), 64);
  EXPECT_GT(shareOf(strip.grab(strip.areaOf(0).toRect()).toImage(), toQt(kRingColour)), 0.02);
  EXPECT_EQ(shareOf(strip.grab(strip.areaOf(3).toRect()).toImage(), toQt(kRingColour)), 0);

  const QRect behind(onMap(-25, 6), onMap(-45, -6));
  const QImage before = map().grab(behind).toImage();
  sendMove(strip, strip.areaOf(3).center().toPoint() - QPoint(0, 12));
  settle();
  EXPECT_THAT(textOf("probe"), HasSubstr("BACK, pixel"));
  EXPECT_NE(map().grab(behind).toImage(), before);
}

TEST_F(WindowBev, PinsACellStepsFromItAndZoomsBothMaps) {
  QTest::mouseClick(&map(), Qt::LeftButton, {}, onMap(10, 3));
  settle();
  const Vec3d first = bev().probe()->cell.value_or(Vec3d());
  QTest::keyClick(&map(), Qt::Key_Up);
  settle();
  EXPECT_NEAR(bev().probe()->cell.value_or(Vec3d()).x - first.x, 0.08, 1e-9);
  const auto metre = [&] {
    return map("differencePane").geometry().toScreen({0, -1, 0}).x() -
           map("differencePane").geometry().toScreen(Vec3d()).x();
  };
  const double whole = metre();
  QTest::keyClick(&map(), Qt::Key_Plus);
  EXPECT_NEAR(metre(), 1.5 * whole, 1e-9);
  QTest::keyClick(&map(), Qt::Key_F);
  EXPECT_NEAR(metre(), whole, 1e-9);
  click("unpin");
  settle();
  EXPECT_THAT(textOf("probe"), HasSubstr("What is in a cell?"));
}

TEST_F(WindowBev, ShowsEveryLookAndRunsAgainAsSettingsChange) {
  liftFewPixels();
  for (const auto& [entry, legend] : {std::pair("Maximum", "Maximum"),
                                      {"Norm", "Norm"},
                                      {"Components", "Principal"},
                                      {"Samples a cell", "Samples"},
                                      {"Contact sheet", "Each channel"}}) {
    look(entry);
    EXPECT_THAT(find<PaneFrame>("mapPane").legend().title, testing::StartsWith(legend));
  }
  QTest::mouseClick(&map(), Qt::LeftButton, {}, onTile(3));
  settle();
  EXPECT_EQ(find<PaneFrame>("mapPane").legend().title, "Channel 3, grey");

  const std::size_t filled = result().map(0)->filledCells();
  type("depths", "5");
  settle();
  EXPECT_EQ(find<QLineEdit>("segments").text(), "0:50:4,50:100:1");
  EXPECT_LT(result().map(0)->filledCells(), filled / 4);
  type("range", "10");
  pick("fuse", "The LiDAR's pillars");
  EXPECT_THAT(result().map(0)->features.shape, ElementsAre(68, 40, 40));
  EXPECT_EQ(map().picture()->grid.columns, 40);
  type("z_min", "11");
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("Not changed: the lowest z"));
  EXPECT_EQ(result().request.settings.zMin, -10);
}

TEST_F(WindowBev, ANudgeMovesTheLidarOverlayAndTheMapAndIsSaved) {
  const auto frontDots = [&] { return find<CameraView>("strip").pictures()->cameras.at(2).dots; };
  const auto before = frontDots();
  showTab("sidebar", "Rig");
  type("pitch", "5");
  settle();
  EXPECT_TRUE(find("cameraPane").isVisible());
  EXPECT_LT(frontDots().size(), before.size());  // The nearest of the ground has left the image.
  click("bUnnudged");
  settle();
  EXPECT_GT(result().difference->differingCells, 1000);
  EXPECT_THAT(find<PaneFrame>("differencePane").title().toStdString(), HasSubstr("cells off"));

  click("saveRig");
  enterFileName(m_scratch.path("edited.json"));
  settle();
  const BevMapPtr nudged = result().map(0);
  click("resetNudge");
  settle();
  EXPECT_EQ(result().difference->differingCells, 0);
  open(toQt(m_scratch.path("edited.json")));
  EXPECT_EQ(result().map(0)->features.values, nudged->features.values);
}

TEST_F(WindowBev, NamesABadFileAndKeepsWorking) {
  saveNpy(*randomTensor({5, 2, 3, 3}, 1), m_scratch.path("five.npy"));
  pick("features", "A .npy file…", m_scratch.path("five.npy"));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("five.npy: its shape is [5, 2, 3, 3]"));
  EXPECT_THAT(map().message().toStdString(), HasSubstr("Out of date"));
  saveNpy(*randomTensor({6, 2, 3, 3}, 1), m_scratch.path("six.npy"));
  pick("features", "A .npy file…", m_scratch.path("six.npy"));
  EXPECT_EQ(map().message(), "");
  saveNpy(*randomTensor({2, 8, 8}, 1), m_scratch.path("mine.npy"));
  pick("backendB", "A finished map…", m_scratch.path("mine.npy"));
  EXPECT_THAT(textOf("warnings"), HasSubstr("mine.npy: the maps cannot be compared"));
  open(toQt(m_scratch.write("broken.json", "{")));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("broken.json: it is not valid JSON"));
  EXPECT_EQ(result().map(0)->channels(), 2);
}

TEST_F(WindowBev, RunFindsAnImageThatWasMissing) {
  Rig rig = *result().input.rig;
  Camera& late = rig.cameras.at(1);
  late.imagePath = m_scratch.path("late.png");
  saveRig(rig, m_scratch.path("late.json"));
  open(toQt(m_scratch.path("late.json")));
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("late.png"));
  clickEntry("export", "Copy the tables");
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("not done"));
  QImage image(late.optics.width, late.optics.height, QImage::Format_RGB888);
  image.fill(Qt::red);
  image.save(toQt(late.imagePath));
  click("run");
  settle();
  EXPECT_EQ(m_window.error(), "");
  EXPECT_NE(result().map(0), nullptr);
}

TEST_F(WindowBev, OpensAFinishedMapOrACloudAlone) {
  saveNpy(*randomTensor({9, 30, 30}, 1), m_scratch.path("mine.npy"));
  open(toQt(m_scratch.path("mine.npy")));
  EXPECT_EQ(m_window.error(), "");
  EXPECT_FALSE(find("strip").isVisible());
  type("range", "15");
  settle();
  sendMove(map(), onMap(-14.5, -13.5));
  settle();
  EXPECT_THAT(textOf("probe"), HasSubstr("Cell [1, 0]"));
  open("sample:room?points=4000");
  EXPECT_EQ(find<PaneFrame>("mapPane").legend().title, "Channel 0, height");
  EXPECT_LE(result().request.settings.range, 5);
}

TEST_F(WindowBev, TakesAFrameworksRulesAndSaysWhyItsMapDiffers) {
  liftFewPixels();
  showTab("results", "A against B");
  showTab("sidebar", "Model");
  pick("convention", "LSS");
  const QImage whole = find("strip").grab().toImage();
  enter("crop", "0,100,640,200");
  EXPECT_EQ(result().frame.job.settings.depthSamples().front(), 4);
  EXPECT_NE(find("strip").grab().toImage(), whole);
  saveNpy(result().map(0)->features, m_scratch.path("theirs.npy"));
  showTab("sidebar", "Compute");
  pick("backendB", "A finished map…", m_scratch.path("theirs.npy"));
  EXPECT_THAT(textOf("diagnosis"), HasSubstr("x and y swapped (--axes yx)"));
  showTab("sidebar", "Model");
  pick("axes", "[C, y, x]");
  EXPECT_EQ(find<PaneFrame>("differencePane").title(), "A and B are equal");
  EXPECT_EQ(textOf("diagnosis"), "");
}

TEST_F(WindowBev, DrawsTwoSetsOfBoxesAndPinsOne) {
  showTab("results", "Objects");
  for (const std::string x : {"8", "12"}) {
    const std::array before{map().grab().toImage(), find("strip").grab().toImage(),
                            pane("scene").grab().toImage()};
    click("addBoxes");
    enterFileName(m_scratch.write(
        x + ".json",
        R"([{"label": "<i>van", "size": [4, 2, 2], "yaw": 0.3, "centre": [)" + x + ", 1, -1]}]"));
    settle();
    EXPECT_NE(map().grab().toImage(), before[0]);
    EXPECT_NE(find("strip").grab().toImage(), before[1]);
    EXPECT_NE(pane("scene").grab().toImage(), before[2]);
  }
  auto& list = find<QTreeWidget>("boxes");
  ASSERT_EQ(list.topLevelItemCount(), 2);
  EXPECT_EQ(list.topLevelItem(1)->text(1), "<i>van");
  QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.topLevelItem(1)).center());
  settle();
  EXPECT_NEAR(bev().probe()->cell.value_or(Vec3d()).x, 12, 0.1);
  type("range", "10");
  settle();
  EXPECT_THAT(bev().probe()->title, HasSubstr("outside the map"));
}

TEST_F(WindowBev, MendsANudgedCameraWithOneClick) {
  Rig rig = openRig("sample:street");
  rig.cameras.resize(1);
  rig.cameras[0].optics.toLidar = nudged(rig.cameras[0].optics.toLidar, {.yawDegrees = 1.5});
  saveRig(rig, m_scratch.path("bent.json"));
  open(toQt(m_scratch.path("bent.json")));
  showTab("sidebar", "Rig");
  click("checkRig");
  settle();
  EXPECT_THAT(textOf("alignment"), HasSubstr("With yaw -1."));
  const double before = result().alignments.at(0).score;
  click("applyCorrection");
  settle();
  EXPECT_NEAR(result().request.nudges[0].yawDegrees, -1.5, 0.1);
  EXPECT_GT(result().alignments.at(0).score, 2 * before);
}

TEST_F(WindowBev, SoaksExportsAndComesBackFromAStudy) {
  liftFewPixels();
  type("cell", "2");
  enter("segments", "0:40:6");
  showTab("results", "Soak");
  click("soak");
  settle();
  double frames = 0;
  for (const ChartPoint& bar : find<XyChart>("latency").chart().series.at(0).points) frames += bar.y;
  EXPECT_EQ(frames, 1000);
  EXPECT_EQ(find<XyChart>("memory").chart().series.at(0).points.size(), 1000);
  look("Norm");

  EXPECT_EQ(QImage(toQt(save("A figure", "figure.png"))).width(), 4500);
  EXPECT_THAT(readFile(save("A report", "report.html")), HasSubstr("data:image/png;base64,"));
  EXPECT_THAT(readFile(save("The tables", "tables.csv")), HasSubstr("Soak of A"));
  clickEntry("export", "Copy as command");
  const std::string command = QApplication::clipboard()->text().toStdString();
  const Finished again =
      runProgram({"sh", "-c", "PATH=\"$0:$PATH\"; " + command + " --iterations 1 --save \"$1\"",
                  builtProgram(""), m_scratch.path("cli.npy")});
  ASSERT_EQ(again.exitCode, 0) << command << again.err;
  EXPECT_EQ(readFile(save("Side A's map", "map.npy")), readFile(m_scratch.path("cli.npy")));

  const std::string study = save("Save the study", "bev.vxs");
  const std::string soak = textOf("soakText");
  open("sample:shapes?points=2000");
  showTab("results", "Timing");
  showWorkspace("Normals");
  open(toQt(study));
  EXPECT_EQ(bev().choices().look, MapLook::Norm);
  EXPECT_EQ(textOf("soakText"), soak);
  EXPECT_EQ(find<CameraView>("strip").pictures()->cameras.size(), 6);
}

TEST_F(WindowBev, ShortcutsAndExportsFollowTheWorkspaceOnShow) {
  const OrbitCamera before = camera();
  showWorkspace("Normals");
  QTest::keyClick(&m_window, Qt::Key_1);
  QTest::keyClick(&m_window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("normals --input sample:room"));
  showWorkspace("BEV");
  EXPECT_EQ(camera(), before);
  QTest::keyClick(&m_window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
  EXPECT_THAT(QApplication::clipboard()->text().toStdString(), HasSubstr("bev --rig"));
}

}  // namespace
}  // namespace voxelscope::test
