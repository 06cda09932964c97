// Which way normals face, against scenes whose front is known.

#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/orient/sign_solver.hpp"
#include "tests/support/e57_file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

namespace voxelscope::test {
namespace {

using enum FacingRule;
using testing::HasSubstr;

const Vec3d kUtm{512'700, 5'403'500, 300};

Scene room() {
  return Scene().addBox({0, 0, 0}, {6, 4, 3}, 0.06, -1).addBox({2, 1.5, 0.8}, {3.2, 2.5, 1.6}, 0.06);
}

class AutoOrientation : public BackendTest {
protected:
  static void expectFaces(const Scene& scene, const CloudPtr& cloud, double voxel, FacingRule rule) {
    const NormalsResultPtr result = run(cloud, automaticAt(voxel));
    EXPECT_EQ(result->facing().rule, rule) << result->facing().text();
    EXPECT_THAT(result->facing().reason, testing::Not(testing::IsEmpty()));
    EXPECT_LT(scene.shareWrong(*result), 0.02);
  }
  static void expectFaces(const Scene& scene, double voxel, FacingRule rule) {
    expectFaces(scene, cloudOfDoubles(scene.points), voxel, rule);
  }

  Scratch m_scratch;
};

TEST_P(AutoOrientation, FacesOutOfAnObjectWhereverTheOriginIs) {
  for (const Vec3d centre : {Vec3d{}, Vec3d{1, 0, 0}, Vec3d{3, -2, 5}})
    expectFaces(Scene().addTorus(centre, 1, 0.35, 0.03), 0.05, Outward);
  expectFaces(Scene().addBox({0, 0, 0}, {0.4, 0.3, 0.2}, 0.006), 0.012, Outward);
}

TEST_P(AutoOrientation, FacesIntoARoomAndOutOfWhatStandsInIt) {
  expectFaces(room().placed(kUtm), 0.1, Inward);
  expectFaces(room().placed({20, 0, 0}, {0.8, 0.6, 0}, {-0.6, 0.8, 0}), 0.1, Inward);

  // As in the frame of a hand-held camera's first picture.
  expectFaces(room().placed({3, 1, 2}, {0.8, 0.6, 0}, {-0.36, 0.48, 0.8}, {0.48, -0.64, 0.6}), 0.1, Inward);
}

TEST_P(AutoOrientation, FacesUpFromTerrainAboveOrBelowTheOrigin) {
  for (const Vec3d origin : {Vec3d{0, 0, 40}, Vec3d{-50, -50, -40}, kUtm})
    expectFaces(Scene().addHills(100, 6, 0.8).placed(origin), 1, Up);
}

TEST_P(AutoOrientation, FacesAlongTheLocalVerticalOfEarthCentredCoordinates) {
  // At 37 degrees south, where up has a negative z.
  const Vec3d up{0.48, 0.64, -0.6};
  const Vec3d east{-0.8, 0.6, 0};
  expectFaces(Scene().addHills(100, 6, 0.8).placed(up * 6'371'000, east, cross(up, east), up), 1, Vertical);
}

/// Two sheets back to back, as two scanners on either side of a wall see it.
std::array<Scene, 2> twoSidesOfAWall() {
  return {Scene().addFace({10, -2, -1}, {0, 0, 3}, {0, 4, 0}, 0.04),
          Scene().addFace({11, -2, -1}, {0, 4, 0}, {0, 0, 3}, 0.04)};
}

Scene together(std::array<Scene, 2> sides) {
  std::ranges::copy(sides[1].points, std::back_inserter(sides[0].points));
  std::ranges::copy(sides[1].normals, std::back_inserter(sides[0].normals));
  return sides[0];
}

TEST_P(AutoOrientation, FacesEachMergedFilesOwnSensor) {
  const auto sides = twoSidesOfAWall();
  expectFaces(together(sides),
              openCloud({m_scratch.write("a.pcd", pcdText(sides[0].points, "6 0 0 1 0 0 0")),
                         m_scratch.write("b.pcd", pcdText(sides[1].points, "15 1 0 1 0 0 0"))}),
              0.08, Sensor);
}

TEST_P(AutoOrientation, FacesEachScannerOfAnE57) {
  const auto sides = twoSidesOfAWall();
  const Scene second = sides[1].placed({15, 0, 0}, {-1, 0, 0}, {0, -1, 0});
  const std::string file = e57File({{e57Triple("cartesian", sides[0].placed({-6, 0, 0}).points), {6, 0, 0}},
                                    {e57Triple("cartesian", second.points), {15, 0, 0}, 180}});
  expectFaces(together(sides), openCloud({m_scratch.write("a.e57", file)}), 0.08, Sensor);
}

TEST_P(AutoOrientation, ChangesOnlySignsAndLeavesTheLibrarysDefaultAtPclsRule) {
  const CloudPtr cloud = cloudOfDoubles(Scene().addTorus({3, 0, 0}, 1, 0.35, 0.04).points);
  const NormalsResultPtr plain = run(cloud, {0.06, 3 * 0.06});
  const NormalsResultPtr oriented = run(cloud, automaticAt(0.06));
  EXPECT_EQ(plain->facing().rule, Viewpoint);
  NormalsResult turnedBack = *oriented;
  for (std::size_t i = 0; i < plain->voxels.size(); ++i) {
    const Voxel& voxel = plain->voxels[i];
    ASSERT_LE(dot(voxel.normal, voxel.centroid), 1e-5);
    Vec3f& normal = turnedBack.voxels.at(i).normal;
    if (dot(normal, voxel.normal) < 0) normal = -normal;
  }
  EXPECT_TRUE(sameBits(turnedBack, *plain));
}

TEST_P(AutoOrientation, KeepsARealSweepsRoadUp) {
  REQUIRE_DATA(kKittiScan);
  const NormalsResultPtr result = run(openCloud({dataPath(kKittiScan)}), automaticAt(0.2));
  EXPECT_EQ(result->facing().rule, Sensor);
  double road = 0;
  double down = 0;
  for (const Voxel& voxel : result->voxels) {
    const Vec3f at = voxel.centroid;
    if (!(std::abs(at.z + 1.73) < 0.25 && std::hypot(at.x, at.y) > 3 && std::abs(voxel.normal.z) > 0.7))
      continue;
    ++road;
    down += voxel.normal.z < 0 ? 1 : 0;
  }
  EXPECT_GT(road, 3000);
  EXPECT_LT(down / road, 0.005);
}

INSTANTIATE_TEST_SUITE_P(Normals, AutoOrientation, testing::ValuesIn(normalsBackends().names()),
                         backendTestName);

TEST(Orientation, FindsTheSensorOfASweepInAVehiclesOrAMapsFrame) {
  const CloudPtr sweep = openCloud({"sample:street?points=60000"});
  for (const Vec3d shift : {Vec3d{0.8, 0, 1.8}, Vec3d{120, 40, 3}, kUtm}) {
    Scene moved;
    for (std::size_t i = 0; i < sweep->points.size(); ++i) {
      moved.points.push_back(sweep->position(i) - sweep->viewpoint + shift);
      moved.normals.push_back(
          {(*sweep->field("normal_x"))[i], (*sweep->field("normal_y"))[i], (*sweep->field("normal_z"))[i]});
    }
    const NormalsResultPtr result = normalsOf("cpu", cloudOfDoubles(moved.points), automaticAt(0.4));
    EXPECT_EQ(result->facing().rule, Sensor) << shift;
    EXPECT_LT(moved.shareWrong(*result), 0.04) << "fits to one scan line have no side, and count here too";
  }
}

TEST(Orientation, TakesAPoseThatOnlyShiftsASurveyForNoScanner) {
  const Scratch scratch;
  const Scene hills = Scene().addHills(100, 6, 0.8).placed({0, 0, 6});
  const CloudPtr cloud =
      openCloud({scratch.write("a.e57", e57File({{e57Triple("cartesian", hills.points), kUtm}}))});
  EXPECT_LT(hills.placed(kUtm).shareWrong(*normalsOf("cpu", cloud, automaticAt(1))), 0.02);
}

TEST(Orientation, TakesARoundSolidOfARoomsHeightForNoRoom) {
  Scene drum = Scene()
                   .addFace({-3, -3, 3}, {6, 0, 0}, {0, 6, 0}, 0.08)
                   .addFace({-3, -3, 0}, {0, 6, 0}, {6, 0, 0}, 0.08);
  std::erase_if(drum.points, [](Vec3d point) { return std::hypot(point.x, point.y) > 3; });
  for (int i = 0; i < 9000; ++i)
    drum.points.push_back({3 * std::cos(2.4 * i), 3 * std::sin(2.4 * i), i / 3000.0});
  EXPECT_EQ(normalsOf("cpu", cloudOfDoubles(drum.points), automaticAt(0.2))->facing().rule, Outward);
}

TEST(Orientation, OutwardAndInwardOverruleTheShape) {
  const Scene box = Scene().addBox({0, 0, 0}, {6, 4, 3}, 0.07);
  const auto wrongWith = [&](const char* word) {
    return box.shareWrong(*normalsOf("cpu", cloudOfDoubles(box.points),
                                     {.voxel = 0.1, .radius = 0.3, .orientation = parseOrientation(word)}));
  };
  EXPECT_LT(wrongWith("outward"), 0.01);
  EXPECT_GT(wrongWith("inward"), 0.99);
}

TEST(Orientation, FacesACeilingDownAtAStatedViewpoint) {
  const Scene ceiling = Scene().addFace({-20, -20, 5}, {0, 40, 0}, {40, 0, 0}, 0.4);
  const NormalsResultPtr result =
      normalsOf("cpu", cloudOfDoubles(ceiling.points, {1, 1, 2}), automaticAt(0.5));
  EXPECT_THAT(result->facing().reason, HasSubstr("the file states"));
  EXPECT_EQ(ceiling.shareWrong(*result), 0);
}

TEST(Orientation, IsAStageOfItsOwnAndTheSameOnBothSides) {
  const CloudPtr cloud = cloudOfDoubles(room().placed(kUtm).points);
  const NormalsReport report =
      reportOn(cloud, sideOf("cpu", automaticAt(0.1)), sideOf("pcl", automaticAt(0.1)));
  for (const std::size_t side : {0, 1}) {
    EXPECT_EQ(report.run(side)->result->facing().rule, Inward);
    EXPECT_EQ(report.run(side)->timings.value_or(Timings()).stages.back().name, "orient");
  }
  EXPECT_LT(report.comparison->signFlips, report.comparison->matched / 1000);
}

TEST(Orientation, CopesWithCloudsThatHaveNoSurface) {
  for (const Points& points : {Points{}, Points{{NAN, 0, 0}}, Points(50, {1, 2, 3}),
                               grid({}, {0.01F, 0, 0}, {1, 0, 0}, 20), mixedScene(500, 1)}) {
    const CloudPtr cloud = cloudOf(points);
    EXPECT_EQ(normalsOf("cpu", cloud, automaticAt(0.1))->counts.validNormals,
              normalsOf("cpu", cloud, {0.1, 3 * 0.1})->counts.validNormals);
  }
}

TEST(Signs, AreRecoveredFromLinksOfWhichOneInTenLies) {
  constexpr std::uint32_t kSide = 60;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    Random random(seed);
    std::vector<float> truth(std::size_t{kSide} * kSide);
    for (float& sign : truth) sign = random.below(2) == 0 ? 1 : -1;
    std::vector<SignLink> links;
    for (std::uint32_t a = 0; a < truth.size(); ++a) {
      for (const std::uint32_t b : {a + 1, a + kSide - 1, a + kSide, a + kSide + 1}) {
        const float weight = random.below(10) == 0 ? -random.between(0, 0.6F) : random.between(0.2F, 1);
        if (b < truth.size()) links.push_back({a, b, truth[a] * truth[b] * weight});
      }
    }
    std::vector<float> bias(truth.size());
    bias[7] = 0.1F * truth[7];
    const std::vector<std::int8_t> signs = chooseSigns(bias, links);
    int wrong = 0;
    for (std::size_t i = 0; i < truth.size(); ++i) wrong += (signs[i] < 0) != (truth[i] < 0) ? 1 : 0;
    EXPECT_LT(wrong, 10) << seed;
  }
}

}  // namespace
}  // namespace voxelscope::test
