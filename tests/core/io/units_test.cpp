// What the numbers in a file mean, and which of its points are measurements.

#include "core/io/open_cloud.hpp"
#include "core/normals/writer.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr double kRadians = std::numbers::pi / 180;
constexpr double kFoot = 0.3048;

/// A LAS 1.2 file of a ramp, 30 m square, that rises by 10 degrees to the north.
struct Ramp {
  Vec3d corner;
  /// Of the file's x, y and z, in one metre.
  Vec3d perMetre;
  /// GeoTIFF keys and their values.
  std::vector<std::array<std::uint16_t, 2>> keys = {};
  std::string wkt = {};
  /// So many points are withheld, and lie 2 m above the ramp.
  int withheld = 0;

  static std::string record(std::uint16_t id, const std::string& content) {
    std::string head = std::string(2, '\0') + "LASF_Projection";
    head.resize(18);
    return head + bytesOf(id, static_cast<std::uint16_t>(content.size())) + std::string(32, '\0') + content;
  }

  std::string bytes() const {
    using U16 = std::uint16_t;
    std::string directory = bytesOf(U16{1}, U16{1}, U16{0}, static_cast<U16>(keys.size()));
    for (const auto& [key, value] : keys) directory += bytesOf(key, U16{0}, U16{1}, value);
    const std::string system = wkt.empty() ? record(34735, directory) : record(2112, wkt);
    const Vec3d scale = perMetre * 1e-4;
    const Vec3d far = corner + perMetre * 30;

    std::string file = "LASF" + std::string(20, '\0') + "\1\2" + std::string(68, '\0');
    file += bytesOf(U16{227}, static_cast<std::uint32_t>(227 + system.size()), 1U, '\0', U16{20}, 3600U);
    file += std::string(20, '\0') + bytesOf(scale, corner, far.x, corner.x, far.y, corner.y, far.z, corner.z);
    file += system;
    for (int i = 0; i < 3600; ++i) {
      const int north = i / 60 * 5000;
      const bool flagged = i % 7 == 0 && i / 7 < withheld;
      const int height = static_cast<int>(north * std::tan(10 * kRadians)) + (flagged ? 20'000 : 0);
      file += bytesOf(i % 60 * 5000, north, height, U16{0}, '\x09', flagged ? '\x82' : '\x02', 0);
    }
    return file;
  }
};

class Units : public testing::Test {
protected:
  CloudPtr open(const Ramp& ramp, const ImportChoices& choices = {}) const {
    return openCloud({m_scratch.write("ramp.las", ramp.bytes())}, {.task = {}, .import = choices});
  }

  /// By way of a saved file, whose points and normals must be in the ramp's own coordinates.
  void expectSlopeOfTen(const Ramp& ramp, LengthUnit unit, double tolerance = 0.02) const {
    const CloudPtr cloud = open(ramp);
    EXPECT_EQ(cloud->coordinates.unit, unit);
    EXPECT_THAT(cloud->warnings, testing::IsEmpty());
    const double voxel = 1 / infoOf(unit).metres;
    saveNormals(*normalsOf("cpu", cloud, automaticAt(voxel)), m_scratch.path("n.csv"));
    std::istringstream rows(readFile(m_scratch.path("n.csv")));
    std::string row;
    int count = 0;
    for (std::getline(rows, row); std::getline(rows, row); ++count) {
      std::ranges::replace(row, ',', ' ');
      Vec3d at{};
      Vec3d normal{};
      std::istringstream(row) >> at.x >> at.y >> at.z >> normal.x >> normal.y >> normal.z;
      ASSERT_NEAR(std::atan2(-normal.y, normal.z) / kRadians, 10, tolerance);
      ASSERT_NEAR(normal.x, 0, 1e-3);
      ASSERT_NEAR((at.x - ramp.corner.x) / ramp.perMetre.x, 15, 15.01);
      ASSERT_NEAR((at.z - ramp.corner.z) / ramp.perMetre.z,
                  (at.y - ramp.corner.y) / ramp.perMetre.y * std::tan(10 * kRadians), 2e-3);
    }
    EXPECT_GT(count, 850);
  }

  Scratch m_scratch;
};

const Vec3d kUtm{512'700, 5'403'500, 300};
/// At 48 degrees north on WGS 84, a degree is 74,625 m to the east and 111,190 m to the north.
const Vec3d kDegreesPerMetre{1 / 74'625.4, 1 / 111'190.3, 1};

TEST_F(Units, OfHeightAreBroughtToThoseOfThePlane) {
  expectSlopeOfTen({kUtm, {1, 1, 1 / kFoot}, {{1024, 1}, {3072, 32632}, {4099, 9002}}}, LengthUnit::Metre);
  // NAVD88 in US survey feet, by its code alone.
  expectSlopeOfTen({kUtm, {1, 1, 3937 / 1200.0}, {{3072, 26910}, {4096, 6360}}}, LengthUnit::Metre);
  // Oregon's Lambert projection, in feet.
  expectSlopeOfTen({{636e3, 849e3, 100}, {1 / kFoot, 1 / kFoot, 1}, {{3072, 2992}, {4099, 9001}}},
                   LengthUnit::Foot);
}

TEST_F(Units, AreReadFromWellKnownText) {
  const std::string degrees =
      R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],)"
      R"(UNIT["degree",0.0174532925199433]])";
  expectSlopeOfTen({{11.5, 48, 900},
                    {kDegreesPerMetre.x, kDegreesPerMetre.y, 1 / kFoot},
                    {},
                    R"(COMPD_CS["both",)" + degrees +
                        R"(,VERT_CS["height",VERT_DATUM["local",2005],UNIT["foot",0.3048],AXIS["Up",UP]]])"},
                   LengthUnit::Metre);
  // As ArcGIS nests them.
  expectSlopeOfTen(
      {kUtm,
       {1, 1, 1 / kFoot},
       {},
       R"(PROJCS["UTM",)" + degrees +
           R"(,PROJECTION["Transverse_Mercator"],PARAMETER["Central_Meridian",9],PARAMETER["False_Easting",500000],)"
           R"(UNIT["Meter",1],VERTCS["NAVD_1988",VDATUM["North_American_Vertical_Datum_1988"],)"
           R"(PARAMETER["Vertical_Shift",0],PARAMETER["Direction",1],UNIT["Foot",0.3048]]])"},
      LengthUnit::Metre);
}

TEST_F(Units, OfDegreesOrAStretchedMapAreProjectedAndSavedAsTheyCame) {
  expectSlopeOfTen({{11.5, 48, 400}, kDegreesPerMetre, {{1024, 2}, {2048, 4326}}}, LengthUnit::Metre);
  expectSlopeOfTen({{-179.9, -48, 0}, kDegreesPerMetre, {{1024, 2}}}, LengthUnit::Metre);
  // Web Mercator doubles lengths at 60 degrees north.
  expectSlopeOfTen({{1e6, 8'399'738, 20}, {2, 2, 1}, {{1024, 1}, {3072, 3857}}}, LengthUnit::Metre, 0.05);
}

TEST_F(Units, AreShownWhereverALengthIs) {
  const std::string path =
      m_scratch.write("feet.las", Ramp{{636e3, 849e3, 9}, Vec3d{1, 1, 1} / kFoot, {{3072, 2992}}}.bytes());
  for (const char* command : {"info", "normals"}) {
    const Finished run = runProgram({builtProgram("voxelscope-cli"), command, "--input", path});
    EXPECT_THAT(run.out, testing::AllOf(HasSubstr(" ft"), Not(testing::ContainsRegex("[0-9] m[ ,.\n]"))));
  }
}

TEST_F(Units, OfMergedFilesBecomeThoseOfTheFirst) {
  const std::string feet = m_scratch.write("a.csv", "x (ft),y (ft),z (ft)\n10,0,0\n");
  const std::string metres = m_scratch.write("b.csv", "x [m],y [m],z [m]\n3.048,0,0\n");
  EXPECT_NEAR(openCloud({feet, metres})->position(1).x, 10, 1e-5);
  EXPECT_NEAR(openCloud({metres, feet})->position(1).x, 3.048, 1e-5);

  EXPECT_NEAR(openCloud({m_scratch.write("c.csv", "x [mm],y [mm],z [µm]\n1,2,3000\n")})->position(0).z, 3,
              1e-5);
}

TEST_F(Units, CanBeSaidForAFileThatDoesNot) {
  EXPECT_EQ(open({kUtm, {1, 1, 1}})->coordinates.unit, std::nullopt);
  EXPECT_EQ(open({kUtm, {1, 1, 1}}, {.unit = "us-ft"})->coordinates.unit, LengthUnit::UsFoot);
  EXPECT_THROW(open({kUtm, {1, 1, 1}}, {.unit = "furlong"}), Error);
}

TEST_F(Units, OfTheRealFileWithHeightsInFeetAreMetres) {
  REQUIRE_DATA("las/autzen-bmx-2010.las");
  const CloudPtr cloud = openCloud({dataPath("las/autzen-bmx-2010.las")});
  EXPECT_NEAR(cloud->bounds.max.z / cloud->fileBounds().max.z, kFoot, 1e-5);
  EXPECT_NEAR(cloud->bounds.max.x, cloud->fileBounds().max.x, 1e-3);
}

TEST_F(Units, LeaveOutWithheldPoints) {
  const Ramp ramp{kUtm, {1, 1, 1}, {{3072, 32632}}, {}, 250};
  expectSlopeOfTen(ramp, LengthUnit::Metre);
  const PointCounts counts = normalsOf("cpu", open(ramp), {1, 3})->points;
  EXPECT_EQ(std::tuple(counts.used, counts.withheld, counts.nonFinite), std::tuple(3350, 250, 0));
}

TEST(MissingReturns, AreCountedAndLeftOutButATruePointAtTheOriginStays) {
  const Scratch scratch;
  const auto opened = [&](Scene scene, std::size_t zeros) {
    scene.points.resize(scene.points.size() + zeros);
    return openCloud({scratch.write("a.pcd", pcdText(scene.points))});
  };
  const Scene wall = Scene().addFace({-1, -1, 1.5}, {0, 2, 0}, {2, 0, 0}, 0.05);
  for (const std::size_t zeros : {2, 500, 9000}) {
    const NormalsResultPtr result = normalsOf("cpu", opened(wall, zeros), automaticAt(0.1));
    EXPECT_EQ(result->points.noReturn, zeros);
    EXPECT_EQ(result->points.used, wall.points.size());
    EXPECT_EQ(wall.shareWrong(*result), 0);
  }
  // A mesh repeats a corner for each face that meets there.
  for (const std::size_t copies : {1, 3, 64})
    EXPECT_EQ(opened(Scene().addBox({0, 0, 0}, {1, 1, 1}, 0.05), copies)->leftOut.total(), 0);
}

}  // namespace
}  // namespace voxelscope::test
