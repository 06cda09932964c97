#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/normals_writer.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

TEST(Open, TellsSweepsApartByNameAndMergesThem) {
  const Scratch scratch;
  const CloudPtr cloud = openCloud(
      {scratch.write("点 a.BIN", bytesOf(1.0F, 2.0F, 3.0F, 0.5F)),
       scratch.write("b.pcd.bin", bytesOf(4.0F, 5.0F, 6.0F, 200.0F, 31.0F)),
       scratch.write("c.pcd", "FIELDS x y z rgb\nTYPE F F F U\nPOINTS 1\nDATA ascii\n7 8 9 255\n")});
  EXPECT_THAT(cloud->points, testing::ElementsAre(Vec3f{1, 2, 3}, Vec3f{4, 5, 6}, Vec3f{7, 8, 9}));
  EXPECT_EQ((*cloud->field("intensity"))[0], 0.5);
  EXPECT_EQ((*cloud->field("ring"))[1], 31);
  EXPECT_TRUE(std::isnan((*cloud->field("ring"))[0])) << "a missing value must not be invented";
  EXPECT_THAT(cloud->colours, testing::ElementsAre(Colour{}, Colour{}, Colour{0, 0, 255, 255}));
  EXPECT_EQ(cloud->name(), "点 a.BIN and 2 more files");
}

TEST(Open, NamesTheFileAndTheCause) {
  const Scratch scratch;
  const std::vector<std::pair<std::string, std::string>> cases{
      {scratch.path("absent.pcd"), "No such file"},
      {scratch.path(""), "folder"},
      {scratch.write("empty.ply", ""), "empty"},
      {scratch.write("a.docx", "PK"), "format"},
      {scratch.write("cut.bin", std::string(17, 'a')), "16-byte"}};
  for (const auto& [path, cause] : cases) {
    EXPECT_THAT(messageOf<Error>([&, &input = path] { openCloud({input}); }),
                testing::AllOf(testing::StartsWith(path), HasSubstr(cause)));
  }
}

TEST(Open, AsksAboutANuScenesSweepUnderAKittiName) {
  REQUIRE_DATA("nuscenes/LIDAR_TOP.pcd.bin");
  const Scratch scratch;
  const std::string path = scratch.write("sweep.bin", readFile(dataPath("nuscenes/LIDAR_TOP.pcd.bin")));
  EXPECT_THAT(messageOf<AmbiguousInput>([&] { openCloud({path}); }),
              HasSubstr("5 values a point, as nuScenes"));
}

/// With a viewpoint, voxels of every status, and an origin if `shift` is large.
NormalsResultPtr resultToSave(Vec3d shift) {
  std::vector<Vec3d> positions;
  for (const Vec3f& p : mixedScene(1500, 1)) positions.push_back(shift + p.as<double>());
  return normalsOf("cpu", cloudOfDoubles(positions, shift + Vec3d{1, 2, 3}), {0.1, 0.2});
}

void expectHolds(const Cloud& cloud, const NormalsResult& result, const char* normalY, double tolerance) {
  ASSERT_EQ(cloud.points.size(), result.voxels.size());
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    const Voxel& voxel = result.voxels[i];
    ASSERT_LE(length(cloud.position(i) - result.position(voxel)), tolerance);
    ASSERT_THAT((*cloud.field(normalY))[i], testing::NanSensitiveDoubleNear(voxel.normal.y, tolerance));
    ASSERT_EQ((*cloud.field("neighbours"))[i], voxel.neighbours());
    ASSERT_EQ((*cloud.field("status"))[i], static_cast<int>(voxel.status()));
  }
}

TEST(Save, RoundTripsPcdAndPlyInTheFilesOwnCoordinates) {
  const Scratch scratch;
  for (const Vec3d shift : {Vec3d{}, Vec3d{512'701, 5'403'549, 0}}) {
    const auto result = resultToSave(shift);
    saveNormals(*result, scratch.path("n.PCD"));
    saveNormals(*result, scratch.path("n.ply"));
    expectHolds(*openCloud({scratch.path("n.PCD")}), *result, "normal_y", shift.x == 0 ? 0 : 1e-6);
    expectHolds(*openCloud({scratch.path("n.ply")}), *result, "ny", shift.x == 0 ? 0 : 1e-6);
    for (const char* name : {"n.PCD", "n.ply"})
      EXPECT_EQ(openCloud({scratch.path(name)})->viewpoint, result->viewpoint);
  }
}

TEST(Save, WritesCsvThatRoundTrips) {
  const Scratch scratch;
  const auto result = resultToSave({512'701, 5'403'549, 0});
  saveNormals(*result, scratch.path("n.csv"));
  const std::string text = readFile(scratch.path("n.csv"));
  EXPECT_THAT(text, testing::StartsWith("x,y,z,nx,ny,nz,curvature,points,neighbours,status\n"));
  EXPECT_THAT(text, testing::AllOf(testing::ContainsRegex(",nan,nan,nan,nan,[0-9]+,[12],none\n"),
                                   HasSubstr(",unstable\n"), HasSubstr(",ok\n")));
  LineReader lines(text);
  lines.next();
  for (const Voxel& voxel : result->voxels) {
    ASSERT_TRUE(lines.next(LineReader::Commas::Separate));
    ASSERT_EQ((Vec3d{lines.number(0), lines.number(1), lines.number(2)}), result->position(voxel));
    ASSERT_TRUE(!voxel.hasNormal() || static_cast<float>(lines.number(5)) == voxel.normal.z);
  }
  EXPECT_FALSE(lines.next());
}

TEST(Save, WritesPcdThatPclsToolsConvertToEveryEncodingWeRead) {
  const Scratch scratch;
  const auto result = resultToSave({});
  saveNormals(*result, scratch.path("ours.pcd"));
  for (const char* encoding : {"0", "1", "2"}) {
    const Finished tool = runProgram({"pcl_convert_pcd_ascii_binary", scratch.path("ours.pcd"),
                                      scratch.path("theirs.pcd"), encoding, "9"});
    if (tool.exitCode == 127) GTEST_SKIP() << "pcl-tools is not installed";
    ASSERT_EQ(tool.exitCode, 0) << tool.err;
    expectHolds(*openCloud({scratch.path("theirs.pcd")}), *result, "normal_y", 1e-8);
  }
}

TEST(Open, SaysSoWhenTheFileIsCutOrRewrittenMeanwhile) {
  const Scratch scratch;
  std::string rows;
  for (int i = 0; i < 20'000; ++i) rows += "1.5 2.5 3.5\n";
  for (const std::string header : {"", "FIELDS x y z\nPOINTS 20000\nDATA ascii\n"}) {
    const std::string whole = header + rows;
    for (const std::string& later : {std::string("1 2 3\n"), whole + rows}) {
      const std::string name = header.empty() ? "a.xyz" : "a.pcd";
      const std::string path = scratch.write(name, whole);
      int reports = 0;
      const Task meddle{{}, [&](const std::string&, double) {
                          if (++reports == 2) scratch.write(name, later);
                        }};
      EXPECT_THAT(messageOf([&] { openCloud({path}, {.task = meddle}); }),
                  HasSubstr("while it was being read"));
    }
  }
}

TEST(Save, WritesPlyThatPclsToolsRead) {
  const Scratch scratch;
  const auto result = resultToSave({});
  saveNormals(*result, scratch.path("ours.ply"));
  const Finished tool = runProgram({"pcl_ply2pcd", scratch.path("ours.ply"), scratch.path("theirs.pcd")});
  if (tool.exitCode == 127) GTEST_SKIP() << "pcl-tools is not installed";
  ASSERT_EQ(tool.exitCode, 0) << tool.err;
  expectHolds(*openCloud({scratch.path("theirs.pcd")}), *result, "normal_y", 0);
}

TEST(Save, LeavesTheOldFileWholeUnlessItFinishes) {
  const Scratch scratch;
  const std::string path = scratch.write("n.csv", "old");
  AtomicFile(path).write("new");
  EXPECT_EQ(readFile(path), "old");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path("")), {}), 1);
  EXPECT_THAT(messageOf<Error>([&] { saveNormals({}, scratch.path("absent/n.csv")); }),
              HasSubstr("absent/n.csv: cannot write it: No such file"));
  EXPECT_THROW(saveNormals({}, scratch.path("n.obj")), UsageError);
}

}  // namespace
}  // namespace voxelscope::test
