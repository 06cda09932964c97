#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/npy.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/open3d/python.hpp"
#include "core/normals/writer.hpp"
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

TEST(Open, NamesAnArrayOfPoses) {
  const Scratch scratch;
  const std::array pose{0.8F, -0.6F, 0.0F, 4.0F, 0.6F, 0.8F, 0.0F, 5.0F,
                        0.0F, 0.0F,  1.0F, 6.0F, 0.0F, 0.0F, 0.0F, 1.0F};
  for (const std::vector<std::size_t>& shape : {std::vector<std::size_t>{30, 4, 4}, {30, 3, 4}, {30, 12}}) {
    Tensor poses = Tensor::ofShape(shape);
    for (std::size_t i = 0; i < poses.values.size(); ++i)
      poses.values[i] = pose.at(i % (poses.values.size() / 30));
    saveNpy(poses, scratch.path("a.npy"));
    EXPECT_THAT(messageOf<Error>([&] { openCloud({scratch.path("a.npy")}); }), HasSubstr("a list of poses"));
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

const Vec3d kUtm{512'701, 5'403'549, 0};

TEST(Save, RoundTripsPcdAndPlyInTheFilesOwnCoordinates) {
  const Scratch scratch;
  for (const auto& [name, normalY, shift] :
       {std::tuple("n.PCD", "normal_y", Vec3d{}), {"n.ply", "ny", {}}, {"n.ply", "ny", kUtm}}) {
    const auto result = resultToSave(shift);
    saveNormals(*result, scratch.path(name));
    const CloudPtr saved = openCloud({scratch.path(name)});
    expectHolds(*saved, *result, normalY, shift.x == 0 ? 0 : 1e-6);
    EXPECT_EQ(saved->viewpoint, result->viewpoint);
  }
}

TEST(Save, RefusesAPcdThatItsReadersWouldGetWrongAndNamesAnotherFormat) {
  const Scratch scratch;
  EXPECT_THAT(messageOf<Error>([&] { saveNormals(*resultToSave(kUtm), scratch.path("n.pcd")); }),
              testing::AllOf(HasSubstr("float64"), HasSubstr(".ply")));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.path("")));
}

TEST(Save, KeepsAViewpointsRotation) {
  const Scratch scratch;
  const std::string viewpoint = "VIEWPOINT 1 2 3 0.5 -0.5 0.5 0.5\n";
  std::string path = scratch.write("a.pcd", "FIELDS x y z\n" + viewpoint + "POINTS 1\nDATA ascii\n4 5 6\n");
  for (const char* name : {"b.ply", "c.pcd"}) {
    saveNormals(*normalsOf("cpu", openCloud({path}), {}), scratch.path(name));
    path = scratch.path(name);
  }
  EXPECT_THAT(readFile(path), HasSubstr(viewpoint));
}

/// What another program made of each file that we can save: rows of x, y, z and the normal's y.
template <class Read>
void expectOpensIn(std::initializer_list<std::pair<const char*, Vec3d>> files, const Read& read) {
  const Scratch scratch;
  for (const auto& [name, shift] : files) {
    SCOPED_TRACE(name);
    const auto result = resultToSave(shift);
    saveNormals(*result, scratch.path(name));
    const Finished run = read(scratch.path(name), scratch.path("theirs.txt"));
    ASSERT_EQ(run.exitCode, 0) << run.err;
    const CloudPtr theirs = openCloud({scratch.path("theirs.txt")});
    ASSERT_EQ(theirs->points.size(), result->voxels.size());
    for (std::size_t i = 0; i < theirs->points.size(); ++i) {
      const Voxel& voxel = result->voxels[i];
      ASSERT_LT(length(theirs->position(i) - result->position(voxel)), 1e-5);
      ASSERT_THAT(theirs->fields.at(0)[i], testing::NanSensitiveDoubleNear(voxel.normal.y, 1e-5));
    }
  }
}

TEST(Save, WritesWhatOpen3dReads) {
  const NormalsBackend& open3d = *normalsBackends().find("open3d");
  if (!open3d.available()) GTEST_SKIP() << open3d.unavailable();
  expectOpensIn({{"n.pcd", {}}, {"n.ply", {}}, {"utm.ply", kUtm}}, [](const auto& ours, const auto& theirs) {
    const char* script =
        "import sys, numpy as n, open3d as o; c = o.io.read_point_cloud(sys.argv[1]); "
        "n.savetxt(sys.argv[2], n.c_[c.points, n.array(c.normals)[:, 1]])";
    return runProgram({open3dPython().program, "-c", script, ours, theirs});
  });
}

TEST(Save, WritesWhatPdalReads) {
  if (runProgram({"pdal", "--version"}).exitCode != 0) GTEST_SKIP() << "pdal is not on the PATH";
  expectOpensIn(
      {{"n.pcd", {}}, {"n.ply", {}}, {"utm.ply", kUtm}, {"utm.csv", kUtm}},
      [](const std::string& ours, const auto& theirs) {
        return runProgram({"pdal", "translate", ours, theirs, "--writers.text.precision=7",
                           "--writers.text.keep_unspecified=false", "--writers.text.order=X,Y,Z,NormalY"});
      });
}

TEST(Save, WritesCsvThatRoundTrips) {
  const Scratch scratch;
  const auto result = resultToSave(kUtm);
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
