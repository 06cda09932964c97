// Saved points, filters, folders, and truth from meshes and lists.

#include "core/io/open_cloud.hpp"
#include "core/io/point_table.hpp"
#include "core/normals/open3d/python.hpp"
#include "tests/support/files.hpp"
#include "tests/support/scenes.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
constexpr std::uint64_t kStamp = 1'700'000'000'000'000'001;

PointTable tableIn(const std::string& path) {
  PointTable table;
  openCloud({path}, {.task = {}, .table = &table});
  return table;
}

class CliPoints : public testing::Test {
protected:
  static Finished normals(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {builtProgram("voxelscope-cli"), "normals", "--iterations=1", "--warmup=0"});
    return runProgram(std::move(arguments));
  }

  static json reportOf(std::vector<std::string> arguments) {
    arguments.emplace_back("--json");
    const Finished run = normals(std::move(arguments));
    EXPECT_EQ(run.exitCode, 0) << run.err;
    return json::parse(run.out);
  }

  std::string saved(const std::string& input, const std::string& name, std::vector<std::string> more = {}) {
    more.insert(more.end(), {"-i", input, "--save-points", m_scratch.path(name)});
    reportOf(more);
    return m_scratch.path(name);
  }

  /// An organized plane whose normal is (0, -0.6, 0.8), with no position for point 7.
  std::string organized(const std::string& name = "in.pcd") {
    std::string bytes =
        "VERSION 0.7\nFIELDS x y z rgb ring stamp classification curvature\nSIZE 4 4 4 4 2 8 1 4\n"
        "TYPE F F F F I U U F\nCOUNT 1 1 1 1 1 1 1 1\nWIDTH 20\nHEIGHT 15\nPOINTS 300\nDATA binary\n";
    for (std::uint32_t i = 0; i < 300; ++i) {
      const auto row = static_cast<std::int16_t>(i / 20);
      const auto along = static_cast<float>(row);
      bytes += bytesOf(i == 7 ? NAN : 1 + 0.1F * static_cast<float>(i % 20), 0.08F * along, 0.06F * along - 3,
                       0x102000U + i % 200, static_cast<std::int16_t>(-row), kStamp + i,
                       static_cast<std::uint8_t>(row < 10 ? 2 : 6), 9.0F);
    }
    return m_scratch.write(name, bytes);
  }

  std::string boxScan(Scene& scene) {
    scene.addBox({1, 1, 1}, {2, 2, 2}, 0.05);
    return m_scratch.write("box.pcd", pcdText(scene.points));
  }

  /// Six squares that face out.
  static std::string boxMesh(const std::string& format, double scale = 1, double shift = 0) {
    const auto corner = [&](unsigned i) {
      return fmt::format("{} {} {}\n", (1 + (i & 1U)) * scale + shift, (1 + (i >> 1U & 1U)) * scale,
                         (1 + (i >> 2U)) * scale);
    };
    std::string text = format == "off" ? "OFF8 6 0\n" : (format == "stl" ? "solid box\n" : "");
    if (format == "ply")
      text =
          "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\nproperty float "
          "z\nelement face 6\nproperty list uchar int vertex_indices\nend_header\n";
    for (unsigned i = 0; i < 8 && format != "stl"; ++i) text += (format == "obj" ? "v " : "") + corner(i);
    for (const auto [a, b, c, d] : std::to_array<std::array<int, 4>>(
             {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})) {
      if (format == "obj") text += fmt::format("f {}/1/1 {}//2 {} {}\n", a + 1, b + 1, c + 1, d - 8);
      if (format == "off" || format == "ply") text += fmt::format("4 {} {} {} {}\n", a, b, c, d);
      for (const int i : {a, b, c, a, c, d}) text += format == "stl" ? "vertex " + corner(i) : "";
    }
    return text + (format == "stl" ? "endsolid\n" : "");
  }

  Scratch m_scratch;
};

TEST_F(CliPoints, KeepTheStandardNamesForTheNewNormals) {
  std::string text = "x,y,z,normal-x,normal-y,normal-z\n";
  for (int i = 0; i < 100; ++i) text += fmt::format("{},{},-3,1,0,0\n", i % 10, i / 10);
  PointTable table = tableIn(saved(m_scratch.write("old.csv", text), "new.pcd", {"--voxel", "1"}));
  EXPECT_NEAR(std::abs((*table.find("normal_z"))[55]), 1, 1e-6);
  EXPECT_EQ((*table.find("input_normal_x"))[55], 1);
}

TEST_F(CliPoints, KeepTheirOrderTypesAndBitsInEveryFormat) {
  const std::string input = organized();
  PointTable before = tableIn(input);
  for (const auto& [name, normalY] : {std::pair("a.pcd", "normal_y"),
                                      {"a.ply", "ny"},
                                      {"a.npy", "ny"},
                                      {"a.csv", "ny"},
                                      {"a.las", "NormalY"}}) {
    SCOPED_TRACE(name);
    const std::string kind = name + 2;
    PointTable after = tableIn(saved(input, name, {"--voxel=0.15"}));
    ASSERT_EQ(after.points, 300);
    for (std::size_t i = 0; i < 300; ++i) {
      EXPECT_EQ((*after.find("status"))[i], i == 7 ? 2 : 0);
      EXPECT_EQ((*after.find("ring"))[i], (*before.find("ring"))[i]);
      if (i == 7) continue;
      EXPECT_NEAR((*after.find("x"))[i], (*before.find("x"))[i], kind == "las" ? 1e-9 : 0);
      EXPECT_NEAR((*after.find(normalY))[i], -0.6, 1e-4);
    }
    EXPECT_TRUE(std::isnan((*after.find(normalY))[7]));
    EXPECT_EQ((*after.find("input_curvature"))[0], 9);
    EXPECT_EQ(after.find("ring")->type, kind == "csv" ? ScalarType::Int32 : ScalarType::Int16);
    EXPECT_EQ(kind == "ply"
                  ? after.find("stamp_low")->bytes.substr(0, 4) + after.find("stamp_high")->bytes.substr(0, 4)
                  : after.find("stamp")->bytes.substr(0, 8),
              bytesOf(kStamp));
    const CloudPtr cloud = openCloud({m_scratch.path(name)});
    EXPECT_EQ(cloud->colours.at(3), (Colour{0x10, 0x20, 3, 255}));
    EXPECT_EQ(cloud->rows, kind == "csv" || kind == "las" ? 1 : 15);
  }
}

TEST_F(CliPoints, AreReadByOpen3dNumpyPclAndPdal) {
  if (!open3dPython().unavailable.empty()) GTEST_SKIP() << open3dPython().unavailable;
  const std::string input = organized();
  const std::string script =
      "import sys, numpy, open3d\n"
      "for p in sys.argv[1:3]:\n"
      "  c = open3d.io.read_point_cloud(p)\n"
      "  print(len(c.points), round(c.normals[0][1], 3), round(c.colors[3][2] * 255))\n"
      "a = numpy.load(sys.argv[3])\n"
      "print(a.shape, a['stamp'][0, 0], a['ring'].dtype)";
  EXPECT_EQ(runProgram({open3dPython().program, "-c", script, saved(input, "a.pcd"), saved(input, "a.ply"),
                        saved(input, "a.npy")})
                .out,
            "300 -0.6 3\n300 -0.6 3\n(15, 20) 1700000000000000001 int16\n");

  if (runProgram({"pcl_ply2pcd"}).exitCode == 127) GTEST_SKIP() << "pcl-tools is not installed";
  runProgram({"pcl_ply2pcd", m_scratch.path("a.ply"), m_scratch.path("pcl.pcd")});
  EXPECT_THAT(readFile(m_scratch.path("pcl.pcd")),
              testing::AllOf(HasSubstr("normal_y"), HasSubstr("HEIGHT 15")));

  if (runProgram({"pdal", "--version"}).exitCode != 0) GTEST_SKIP() << "pdal is not on the PATH";
  const json point = json::parse(runProgram({"pdal", "info", "-p", "299", saved(input, "a.laz")}).out)
                         .at("points")
                         .at("point");
  EXPECT_NEAR(point.at("NormalY").get<double>(), -0.6, 1e-4);
  EXPECT_EQ(point.at("Classification"), 6);
}

TEST_F(CliPoints, OfALasKeepItsRecordsAndItsSystem) {
  for (const std::string name :
       {"las/autzen-utm.las", "las/extrabytes.las", "las/epsg_4326.las", "las/test1_4.las"}) {
    REQUIRE_DATA(name);
    const LasParts before = tableIn(dataPath(name)).las.value();
    const LasParts after = tableIn(saved(dataPath(name), "a.las")).las.value();
    EXPECT_EQ(std::tie(after.before, after.after), std::tie(before.before, before.after)) << name;
    EXPECT_EQ(after.header.substr(131, 48), before.header.substr(131, 48));
    ASSERT_EQ(after.recordBytes(), before.recordBytes() + 17);
    std::string stripped;
    for (std::size_t at = 0; at < after.points.size(); at += after.recordBytes())
      stripped += after.points.substr(at, before.recordBytes());
    EXPECT_TRUE(stripped == before.points) << name;
  }
}

TEST_F(CliPoints, OfTextKeepTheirDigitsAndTheirWordsAndAFailureKeepsTheOldFile) {
  std::string rows = "x;y;z;name\n";
  for (int i = 0; i < 100; ++i)
    rows += fmt::format("51270{}.123;540350{}.456;300.789;\"=wall, \"\"{}\"\"\"\n", i % 10, i / 10, i);
  const std::string input = m_scratch.write("utm.csv", rows);
  EXPECT_THAT(readFile(saved(input, "a.csv")),
              HasSubstr("\n512701.123,5403500.456,300.789,\"'=wall, \"\"1\"\"\","));
  EXPECT_THAT(normals({"-i", input, "--save-points", m_scratch.path("a.ply")}).err,
              HasSubstr("only CSV keeps"));
  const Finished refused = normals({"-i", input, "--save-points", m_scratch.write("a.pcd", "old")});
  EXPECT_EQ(refused.exitCode, 1);
  EXPECT_THAT(refused.err, HasSubstr("need float64"));
  EXPECT_EQ(readFile(m_scratch.path("a.pcd")), "old");
  EXPECT_EQ(normals({"-i", input, "--save-points", input}).exitCode, 2);
}

TEST_F(CliPoints, OfTextKeepLabelsAmongNumbersAndColumnsThatWerePassedOver) {
  const std::string labels = m_scratch.write("a.csv",
                                             "id,x,y,z,status,note\n007,1.5,0.5,1,active,pole # "
                                             "5\n102,2.5,0.5,1,OK,wall\nCP1,1.5,1.5,1,moved,kerb\n");
  EXPECT_THAT(
      readFile(saved(labels, "a out.csv", {"--voxel=1"})),
      testing::AllOf(HasSubstr("\n007,1.5,0.5,1,active,pole # 5,"), HasSubstr("\nCP1,1.5,1.5,1,moved,")));
  const std::string numbered = m_scratch.write("b.csv", "901,1.5,0.5,1\n902,2.5,0.5,1\n903,1.5,1.5,1\n");
  EXPECT_THAT(readFile(saved(numbered, "b out.csv", {"--voxel=1", "--columns=_,x,y,z"})),
              HasSubstr("\n2.5,0.5,1,902,"));
  const std::string inMillimetres = m_scratch.write("c.csv", "X [mm],Y [mm],Z [mm]\n1,2,3\n2,2,3\n1,3,3\n");
  EXPECT_THAT(normals({"-i", inMillimetres, "--save-points", m_scratch.path("c.ply")}).err,
              HasSubstr("in millimetres"));
}

TEST_F(CliPoints, KeepLongIntegersOfAsciiFilesAndDeepColours) {
  const std::string stamped = m_scratch.write(
      "a.pcd",
      fmt::format("FIELDS x y z t\nSIZE 4 4 4 8\nTYPE F F F U\nPOINTS 1\nDATA ascii\n1 2 3 {}\n", kStamp));
  EXPECT_THAT(readFile(saved(stamped, "a.csv", {"--voxel=1"})), HasSubstr(std::to_string(kStamp)));
  const std::string deep = m_scratch.write("b.csv", "x,y,z,red,green,blue\n1,2,3,60000,30000,200\n");
  EXPECT_EQ((*tableIn(saved(deep, "b.las", {"--voxel=1"})).find("blue"))[0], 200);
}

TEST_F(CliPoints, OfAPcdAndAPlyShareTheirColoursAndNormals) {
  const std::string pcd = m_scratch.write("a.pcd",
                                          "FIELDS x y z rgb normal_x normal_y normal_z\nSIZE 4 4 4 4 4 4 4\n"
                                          "TYPE F F F U F F F\nPOINTS 1\nDATA ascii\n1 2 3 16711680 0 0 1\n");
  std::string text = "ply\nformat ascii 1.0\nelement vertex 1\n";
  for (const char* property : {"float x", "float y", "float z", "uchar red", "uchar green", "uchar blue",
                               "float nx", "float ny", "float nz"})
    text += fmt::format("property {}\n", property);
  const std::string ply = m_scratch.write("b.ply", text + "end_header\n4 5 6 0 255 0 1 0 0\n");
  const std::string both = m_scratch.path("both.pcd");
  reportOf({"-i", pcd, ply, "--voxel=1", "--save-points", both});
  const CloudPtr cloud = openCloud({both}, {});
  EXPECT_EQ(cloud->colours.at(0).r, 255);
  EXPECT_EQ(cloud->colours.at(1).g, 255);
  EXPECT_EQ((*cloud->field("input_normal_x"))[1], 1);
}

TEST_F(CliPoints, KeepColoursThatAreFractionsAndGetNamesThatOtherProgramsTake) {
  std::string rows = "x,y,z,red,green,blue,2nd height (m)\n";
  for (int i = 0; i < 100; ++i) rows += fmt::format("{},{},1,0.2,0.4,1,{}\n", 1 + i % 10, i / 10, i);
  for (const char* name : {"a.ply", "a.pcd", "a.las"}) {
    const CloudPtr cloud = openCloud({saved(m_scratch.write("in.csv", rows), name)});
    EXPECT_EQ(cloud->colours.at(0), (Colour{51, 102, 255, 255})) << name;
    EXPECT_EQ((*cloud->field(name[3] == 'c' ? "red" : "input_red"))[0], 0.2);
    EXPECT_NE(cloud->field("field_2nd_height_m"), nullptr);
  }
}

TEST_F(CliPoints, ThatAFilterLeavesOutAreCountedAndKeepTheirRows) {
  const std::string input = organized();
  const auto filtered = [&](std::vector<std::string> flags) {
    flags.insert(flags.end(), {"-i", input});
    return reportOf(flags).at("runs").at(0).at("points").at("filtered").get<int>();
  };
  EXPECT_EQ(filtered({"--keep-class", "Ground"}), 100);
  EXPECT_EQ(filtered({"--keep-range", "ring=-4:", "--keep-range", "x=:1.5"}), 299 - 30);
  EXPECT_EQ(filtered({"--keep-box=-9,-9,-9,9,0.1,9"}), 260);
  PointTable table = tableIn(saved(input, "a.ply", {"--keep-class=6", "--voxel=0"}));
  EXPECT_EQ(std::tuple((*table.find("x"))[0], (*table.find("status"))[0], (*table.find("status"))[299]),
            std::tuple(1, 2, 0));
  EXPECT_THAT(normals({"-i", input, "--keep-range=heat=1:2"}).err, HasSubstr("green, blue, ring"));
  EXPECT_THAT(normals({"-i", input, "--keep-class=water"}).err, HasSubstr("no point passes"));
  EXPECT_EQ(normals({"-i", input, "--keep-box=1,2,3"}).exitCode, 2);
}

TEST_F(CliPoints, OfAFolderAreSavedPastABadFile) {
  std::filesystem::create_directory(m_scratch.path("in"));
  organized("in/a.pcd");
  m_scratch.write("in/b.ply", "ply\nbroken");
  organized("in/c.pcd");
  const Finished run =
      normals({"-i", m_scratch.path("in"), "--save-points", m_scratch.path("out"), "--save-format", "ply"});
  EXPECT_EQ(run.exitCode, 1);
  EXPECT_THAT(run.err, testing::AllOf(HasSubstr("[2/3] failed"), HasSubstr("b.ply")));
  EXPECT_EQ(tableIn(m_scratch.path("out/c.ply")).points, 300);
  EXPECT_THAT(normals({"-i", m_scratch.path("in"), "--save-points", m_scratch.path("in")}).err,
              HasSubstr("would overwrite"));
}

TEST_F(CliPoints, MeetTheSameTruthInEveryMeshFormatAndInAList) {
  Scene scene;
  const std::string input = boxScan(scene);
  const auto against = [&](const std::string& truth) {
    return reportOf({"-i", input, "--voxel=0", "--method=knn", "--against", truth}).at("comparison");
  };
  std::string list = "nz,ny,nx\n";
  for (const Vec3d normal : scene.normals) list += fmt::format("{},{},{}\n", normal.z, normal.y, normal.x);
  const json expected = against(m_scratch.write("box.normals", list));
  EXPECT_THAT(expected.at("rmse_deg").get<double>(), testing::AllOf(testing::Gt(5), testing::Lt(20)));
  EXPECT_LT(expected.at("wrong_way").get<double>(), 0.001);
  for (const std::string format : {"obj", "off", "stl", "ply"}) {
    const json found = against(m_scratch.write("mesh." + format, boxMesh(format)));
    for (const char* key : {"rmse_deg", "within_5_deg", "within_30_deg", "wrong_way"})
      EXPECT_NEAR(found.at(key).get<double>(), expected.at(key).get<double>(), 0.01) << format << key;
  }
  EXPECT_THAT(normals({"-i", input, "--against", m_scratch.write("short.normals", "0 0 1\n0 1 0\n")}).err,
              HasSubstr("it has 2 normals"));

  const Finished sweep =
      runProgram({builtProgram("voxelscope-cli"), "sweep", "-i", input, "--voxel=0", "--method=knn,auto",
                  "--neighbours=10,30", "--measure", m_scratch.path("mesh.obj"), "--iterations=1", "--json"});
  const json runs = json::parse(sweep.out).at("runs");
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[2].at("parameters").at("method"), "auto");
  EXPECT_LT(runs[2].at("error_deg"), runs[0].at("error_deg"));
}

TEST_F(CliPoints, FarFromAMeshAreLeftOutAndAMeshThatMissesIsNamed) {
  Scene scene;
  const std::size_t others = scene.addFace({4, 1, 1}, {1, 0, 0}, {0, 1, 0}, 0.05).points.size();
  const auto against = [&, input = boxScan(scene)](const std::string& mesh) {
    return std::vector<std::string>{"-i", input, "--against", m_scratch.write("mesh.obj", mesh)};
  };
  EXPECT_EQ(reportOf(against(boxMesh("obj"))).at("runs").at(1).at("points").at("far_from_mesh"), others);
  EXPECT_THAT(normals(against("v 0 0 0\nv 1 0 0\nf 1 2 7\n")).err,
              HasSubstr("mesh.obj: a face uses vertex 7"));
  scene = {};
  boxScan(scene);
  EXPECT_THAT(
      normals(against(boxMesh("obj", 1000))).err,
      HasSubstr("another unit: it is 1000 times the cloud's size, as millimetres are against metres"));
  EXPECT_THAT(normals(against(boxMesh("obj", 1, 5))).err, HasSubstr("another place"));
  EXPECT_THAT(normals(against(boxMesh("obj", 1, 0.1))).err, HasSubstr("another place"));
}

}  // namespace

}  // namespace voxelscope::test
