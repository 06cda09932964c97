#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/orient/plan.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

std::size_t countIn(std::string_view cell) {
  std::string digits(trimmed(cell));
  std::erase(digits, ',');
  return std::stoul(digits);
}

/// To the digits that are given.
void expectBound(double value, std::string_view stated) {
  const auto decimals = static_cast<double>(stated.size() - stated.find('.') - 1);
  EXPECT_NEAR(value, std::stod(std::string(stated)),
              0.51 * std::pow(10, -decimals) + 1e-7 * (std::abs(value) < 2048 ? std::abs(value) : 0));
}

void expectAsStated(const std::vector<std::string_view>& row) {
  const CloudPtr cloud = openCloud({dataPath(std::string(trimmed(row[1])))});
  EXPECT_EQ(cloud->points.size(), countIn(row[5]));
  EXPECT_EQ(cloud->finitePoints + cloud->leftOut.total(), countIn(row[6]));
  for (int axis = 0; axis < 3 && cloud->finitePoints > 0 && cloud->leftOut.total() == 0; ++axis) {
    const std::string_view range = trimmed(split(row[7], ';').at(axis));
    expectBound(cloud->fileBounds().min[axis], range.substr(0, range.find("..")));
    expectBound(cloud->fileBounds().max[axis], range.substr(range.find("..") + 2));
  }
  EXPECT_THAT(cloud->warnings, testing::IsEmpty());
}

bool isCloudName(const std::string& name) {
  return std::ranges::any_of(
      std::array{".pcd", ".ply", ".bin", ".las", ".laz", ".e57", ".xyz", ".pts", ".csv", ".txt"},
      [&](const char* ending) { return name.ends_with(ending); });
}

/// The data's README has a table of counts and bounds, measured with other tools.
void checkFiles(bool throughPdal, int fewest) {
  const std::string readme = readFile(dataPath("README.md"));
  int checked = 0;
  for (const std::string_view line : split(readme, '\n')) {
    const std::vector<std::string_view> row = split(line, '|');
    if (row.size() != 9 || row[1].find('/') == std::string_view::npos || trimmed(row[5]).empty()) continue;
    const std::string name(trimmed(row[1]));
    if (!isCloudName(name) || name.ends_with(".laz") != throughPdal) continue;
    SCOPED_TRACE(name);
    if (trimmed(row[6]).empty()) {
      EXPECT_THAT(messageOf<Error>([&] { openCloud({dataPath(name)}); }), HasSubstr("no x, y and z fields"));
    } else {
      expectAsStated(row);
    }
    ++checked;
  }
  EXPECT_GE(checked, fewest);
}

TEST(RealFiles, OpenWithTheCountsAndBoundsInTheirReadme) {
  REQUIRE_DATA("README.md");
  checkFiles(false, 44);
}

TEST(RealFiles, OfPosesAndCalibrationsAreNoClouds) {
  for (const auto& [name, likeness] : {std::pair("kitti_sequence_poses/poses.txt", "poses"),
                                       {"kitti_sequence_poses/calib.txt", "calibration"},
                                       {"kitti/calib/000001.txt", "calibration"},
                                       {"depth/camera-intrinsics.txt", "calibration"}}) {
    REQUIRE_DATA(name);
    EXPECT_THAT(messageOf<Error>([&, file = name] { openCloud({dataPath(file)}); }),
                testing::ContainsRegex(std::string("looks like .*") + likeness));
  }
}

TEST(RealFiles, FromTheAirFaceUpAndSweepsTheirSensor) {
  for (const char* name : {"las/append-bug.laz", "las/autzen_trim.laz", "las/warsaw_small.las",
                           "pcd/samp11-utm.pcd", "nuscenes/LIDAR_TOP.pcd.bin", "pcd/room_scan1.pcd"}) {
    REQUIRE_DATA(name);
    if (hasExtension(name, ".laz") && runProgram({"pdal", "--version"}).exitCode != 0) continue;
    const auto plan = planOrientation(*openCloud({dataPath(name)}), Orientation::automatic());
    const bool scanned =
        name == std::string("nuscenes/LIDAR_TOP.pcd.bin") || name == std::string("pcd/room_scan1.pcd");
    EXPECT_EQ(plan.value_or(OrientationPlan()).applied.rule, scanned ? FacingRule::Sensor : FacingRule::Up)
        << name;
  }
}

TEST(RealFiles, OpenThroughPdalWithThoseToo) {
  REQUIRE_DATA("README.md");
  if (runProgram({"pdal", "--version"}).exitCode != 0) GTEST_SKIP() << "pdal is not on the PATH";
  checkFiles(true, 2);
}

}  // namespace
}  // namespace voxelscope::test
