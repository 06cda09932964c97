// The first picture, and the everyday tools of inspection.

#include "core/io/open_cloud.hpp"
#include "tests/app/window_driver.hpp"
#include "tests/support/scenes.hpp"
#include "widgets/theme/theme.hpp"

#include <fmt/format.h>

#include <QComboBox>
#include <QTest>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

class WindowQuality : public Window {
protected:
  bool startsAgainstPcl() const override { return false; }

  /// A roof of 30 by 30 points that falls to the west at 30 degrees. Its southern half is ground.
  void openRoof() {
    std::string rows = "x,y,z,classification\n";
    for (int i = 0; i < 900; ++i) {
      const int row = i / 30;
      rows += fmt::format("{},{},{},{}\n", 1 + 0.1 * (i % 30), 1 + 0.1 * row, 0.1 * (i % 30) / std::sqrt(3),
                          row < 15 ? 2 : 6);
    }
    open(toQt(m_scratch.write("roof.csv", rows)));
    QTest::keyClick(&viewOf("voxel"), Qt::Key_1);
    click("everyPoint");
    settle();
  }

  void clickRoof(double x, double y) {
    const ScreenPoint at = camera().project({x, y, (x - 1) / std::sqrt(3)}, pane("voxel").viewport()).value();
    QTest::mouseClick(&viewOf("voxel"), Qt::LeftButton, {}, QPointF(at.x, at.y).toPoint());
    settle();
  }

  float firstNormalZ() const { return report().run(0)->result->voxels[0].normal.z; }
};

TEST_F(WindowQuality, OpensOnTheTruthOrOnAnEstimateWithPclOneClickAway) {
  EXPECT_EQ(report().label(1), "truth");
  EXPECT_THAT(textOf("counts"), HasSubstr("within 5°"));
  openRoof();
  EXPECT_FALSE(report().has(1));
  EXPECT_THAT(pane("error").layer()->legend.title, HasSubstr("estimate"));
  EXPECT_THAT(m_window.workspace().command(),
              testing::AllOf(HasSubstr("--voxel 0 "), testing::Not(HasSubstr("--against"))));
  click("againstPcl");
  settle();
  EXPECT_THAT(textOf("counts"), HasSubstr("The sides agree"));
  EXPECT_EQ(pane("error").layer()->legend.scale.value().min, kRoundingDegrees);
}

TEST_F(WindowQuality, MeasuresADistanceAndASlopeAndFlipsAPatchWithUndo) {
  openRoof();
  clickRoof(2, 2);
  EXPECT_THAT(textOf("values"), testing::AllOf(HasSubstr("30.0°"), HasSubstr("270° W")));
  click("ruler");
  clickRoof(2, 3.5);
  EXPECT_THAT(textOf("distance"), testing::StartsWith("1.5 m apart"));

  const float before = firstNormalZ();
  click("flip");
  settle();
  EXPECT_EQ(firstNormalZ(), -before);
  EXPECT_THAT(m_window.workspace().command(), HasSubstr("--flip 2,3.5,"));
  const CloudPtr saved = openCloud({save("Every point", "roof.ply")});
  EXPECT_EQ((*saved->field("nz"))[0], -before);
  EXPECT_EQ((*saved->field("classification"))[899], 6);
  click("undoFlip");
  settle();
  EXPECT_EQ(firstNormalZ(), before);
}

TEST_F(WindowQuality, AFilterASectionAndAMeshAreShownAndSurviveInAStudy) {
  openRoof();
  choose(pane("cloud").choice(), "classification");
  const std::string mesh =
      m_scratch.write("roof.obj", "v 1 1 0\nv 4 1 1.73205\nv 4 4 1.73205\nv 1 4 0\nf 1 2 3 4\n");
  pick("backendB", "A mesh or .normals…", mesh);
  EXPECT_LT(report().comparison->all.max, 0.01);
  EXPECT_EQ(pane("cloud").layer()->surface.faces.size(), 2);
  EXPECT_THAT(pane("cloud").layer()->legend.swatches,
              testing::Contains(testing::Field(&Swatch::label, "6 building")));

  showTab("sidebar", "Filter");
  enter("keepClass", "building");
  EXPECT_THAT(textOf("filtered"), HasSubstr("450 points kept"));
  enter("keepRange", "z=50:");
  EXPECT_EQ(report().run(0)->result->points.filtered, 450);
  EXPECT_THAT(m_window.error().toStdString(), HasSubstr("no point passes"));
  enter("keepRange", "z=-5:");

  showTab("sidebar", "Display");
  click("section");
  enter("sectionAt", "2");
  enter("sectionThickness", "0.15");
  EXPECT_TRUE(camera().orthographic());
  EXPECT_EQ(pane("voxel").layer()->arrows.size(), 15);

  const std::string study = save("Save the study", "roof.vxs");
  std::filesystem::remove(mesh);
  open("sample:room?points=3000");
  open(toQt(study));
  EXPECT_EQ(pane("voxel").layer()->arrows.size(), 15);
  EXPECT_EQ(report().run(1)->mesh->faces.size(), 2);
  EXPECT_THAT(m_window.workspace().command(),
              testing::AllOf(HasSubstr("--keep-class 6"), HasSubstr("roof.obj")));
  showTab("sidebar", "Filter");
  click("keepAll");
  settle();
  EXPECT_EQ(report().run(0)->result->voxels.size(), 900);
}

}  // namespace

}  // namespace voxelscope::test
