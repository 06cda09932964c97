// VTK, .npz, meshes, PTX, .pwn, labels, depth images and pictures.

#include "core/cloud/point_normals.hpp"
#include "core/io/camera_file.hpp"
#include "core/io/folder.hpp"
#include "core/io/image.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/writers.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

CloudPtr openWith(const std::string& path, const ImportChoices& import) {
  return openCloud({path}, {.task = {}, .import = import});
}

void expectTheSixPoints(const std::string& path) {
  SCOPED_TRACE(path);
  const CloudPtr cloud = openCloud({path});
  ASSERT_EQ(cloud->points.size(), 6);
  ASSERT_EQ(cloud->colours.size(), 6);
  ASSERT_TRUE(cloud->field("ring") != nullptr && cloud->field("nz") != nullptr);
  for (int i = 0; i < 6; ++i) {
    EXPECT_EQ(cloud->position(i), (Vec3d{i + 1.0, 2.0 * i, -1.0 * i}));
    EXPECT_EQ((*cloud->field("ring"))[i], i);
    EXPECT_NEAR((*cloud->field("nz"))[i], 0.8, 1e-6);
    EXPECT_THAT((std::array<int, 2>{cloud->colours[i].r, cloud->colours[i].b}), ElementsAre(10 * i, 255 - i));
  }
}

TEST(Vtk, IsReadInEveryWayThatVtkWritesIt) {
  REQUIRE_MODULE("vtk");
  const Scratch scratch;
  writeFilesWith("vtk", scratch);
  const std::vector<std::string> files = filesIn(scratch.path(""));
  ASSERT_EQ(files.size(), 56);
  for (const std::string& path : files) {
    const bool lzma = path.find("-3.vt") != std::string::npos && path.find("/0-") == std::string::npos;
    if (lzma) {
      EXPECT_THAT(messageOf<Error>([&] { openCloud({path}); }), HasSubstr("LZMA"));
    } else {
      expectTheSixPoints(path);
    }
    const std::string bytes = readFile(path);
    const std::string cut = scratch.write("cut" + path.substr(path.rfind('.')), bytes.substr(0, 110));
    EXPECT_THAT(messageOf<Error>([&] { openCloud({cut}); }), testing::StartsWith(cut + ": "));
  }
}

TEST(Npz, GivesItsPointsWithTheirArraysOrAsks) {
  REQUIRE_MODULE("numpy");
  const Scratch scratch;
  writeFilesWith("numpy", scratch);
  for (const char* name : {"plain.npz", "packed.npz", "axes.npz"}) expectTheSixPoints(scratch.path(name));
  EXPECT_THAT(messageOf<AmbiguousInput>([&] { openCloud({scratch.path("odd/two.npz")}); }),
              testing::AllOf(HasSubstr("source"), HasSubstr("--array")));
  EXPECT_EQ(openWith(scratch.path("odd/two.npz"), {.topic = "target"})->points.size(), 5);
  EXPECT_THAT(messageOf<Error>([&] { openCloud({scratch.path("odd/pickled.npz")}); }),
              HasSubstr("pickled.npz: "));
}

TEST(Meshes, OpenAsTheirVerticesOrAsPointsOnTheirFaces) {
  REQUIRE_MODULE("open3d");
  const Scratch scratch;
  writeFilesWith("open3d", scratch);
  for (const char* name : {"box.obj", "box.stl", "box.off"}) {
    SCOPED_TRACE(name);
    const CloudPtr corners = openCloud({scratch.path(name)});
    EXPECT_EQ(corners->finitePoints, 8);
    EXPECT_EQ(corners->sources[0].faces, 12);
    EXPECT_EQ(corners->bounds.max, (Vec3d{1, 2, 3}));

    const CloudPtr surface = openWith(scratch.path(name), {.surfacePoints = 2200});
    ASSERT_EQ(surface->finitePoints, 2200);
    int onTop = 0;
    for (std::size_t i = 0; i < 2200; ++i) {
      if ((*surface->field("nz"))[i] < 0.99) continue;
      EXPECT_NEAR(surface->position(i).z, 3, 1e-6);
      ++onTop;
    }
    EXPECT_NEAR(onTop, 200, 30) << "the top has 2 of the 22 square metres";
  }
  EXPECT_EQ(openIntrinsics(scratch.path("camera.json")).lens, (Lens{2, 2, 2, 1}));
}

TEST(Ptx, PutsEachScanAtItsPoseAndDropsRaysWithNoReturn) {
  const Scratch scratch;
  const std::string first =
      "1\n2\n0 0 0\n1 0 0\n0 1 0\n0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n1 2 3 0.25\n0 0 0 0.5\n";
  const std::string turned =
      "1\n2\n10 0 5\n0 1 0\n-1 0 0\n0 0 1\n0 1 0 0\n-1 0 0 0\n0 0 1 0\n10 0 5 1\n0 0 0 0.5\n1 2 3 0.75\n";
  const CloudPtr cloud = openCloud({scratch.write("a.ptx", first + turned)});
  ASSERT_EQ(cloud->points.size(), 4);
  EXPECT_EQ(cloud->leftOut.noReturn, 2);
  EXPECT_EQ(cloud->position(0), (Vec3d{1, 2, 3}));
  EXPECT_EQ(cloud->position(3), (Vec3d{8, 1, 8}));
  EXPECT_EQ((*cloud->intensity())[3], 0.75);
  ASSERT_EQ(cloud->scans.size(), 2);
  EXPECT_EQ(cloud->scans[1].sensor, (Vec3d{10, 0, 5}));
  EXPECT_THAT(messageOf([&] { openCloud({scratch.write("a.ptx", "99999999\n99999999" + first.substr(3))}); }),
              HasSubstr("a.ptx: "));
  EXPECT_THAT(
      messageOf([&] { openCloud({scratch.write("a.ptx", first + turned.substr(0, turned.size() - 11))}); }),
      HasSubstr("truncated"));
}

TEST(Pwn, HasItsNormalsBesideOrAfterItsPoints) {
  const Scratch scratch;
  for (const char* text : {"1 2 3 0 0 1\n4 5 6 0 1 0\n", "2\n1 2 3\n4 5 6\n0 0 1\n0 1 0\n"}) {
    const CloudPtr cloud = openCloud({scratch.write("a.pwn", text)});
    ASSERT_EQ(cloud->points.size(), 2);
    EXPECT_EQ(cloud->position(1), (Vec3d{4, 5, 6}));
    EXPECT_EQ(PointNormals::of(*cloud).value()[1], (Vec3f{0, 1, 0}));
  }
}

TEST(SweepLabels, BecomeFieldsOrAWarning) {
  const Scratch scratch;
  for (const char* folder : {"velodyne", "labels"}) std::filesystem::create_directory(scratch.path(folder));
  const std::string sweep =
      scratch.write("velodyne/7.bin", bytesOf(1.F, 2.F, 3.F, 0.5F, 4.F, 5.F, 6.F, 0.5F));
  scratch.write("labels/7.label", bytesOf(40U, 10U | 3U << 16U));
  const CloudPtr cloud = openCloud({sweep});
  EXPECT_THAT(
      (std::array{(*cloud->field("label"))[0], (*cloud->field("label"))[1], (*cloud->field("instance"))[1]}),
      ElementsAre(40, 10, 3));
  scratch.write("velodyne/7.label", bytesOf(40U));
  EXPECT_THAT(openCloud({sweep})->warnings, testing::Contains(HasSubstr("1 labels for 2 points")));
}

TEST(Pictures, AreTheSameInEveryFormatThatPillowWrites) {
  REQUIRE_MODULE("PIL");
  const Scratch scratch;
  writeFilesWith("PIL", scratch);
  std::vector<std::uint8_t> expected;
  for (int i = 0; i < 15; ++i) {
    for (const int value : {50 * (i % 5), 100 * (i / 5), i / 5 * (i % 5)}) expected.push_back(value);
  }
  const std::vector<std::string> files = filesIn(scratch.path(""));
  ASSERT_EQ(files.size(), 8);
  for (const std::string& path : files) {
    EXPECT_EQ(readImage(path).width, 5) << path;
    EXPECT_THAT(readImage(path).pixels, testing::ElementsAreArray(expected)) << path;
    const std::string cut = scratch.write("cut" + path.substr(path.rfind('.')), readFile(path).substr(0, 40));
    EXPECT_THAT(messageOf<Error>([&] { readImage(cut); }), testing::StartsWith(cut + ": "));
  }
}

TEST(DepthImages, BecomeOrganizedCloudsAndSayWhatTheyAssume) {
  REQUIRE_MODULE("PIL");
  const Scratch scratch;
  writeFilesWith("PIL", scratch);
  for (const std::string& path : filesIn(scratch.path("depth"))) {
    SCOPED_TRACE(path);
    const CloudPtr cloud = openWith(path, {.intrinsics = "2,2,2,1"});
    EXPECT_EQ(cloud->rows, 2);
    EXPECT_EQ(cloud->finitePoints, 6);
    EXPECT_EQ(cloud->position(3), (Vec3d{2, -2, 4}));
    EXPECT_THAT(cloud->warnings, ElementsAre(HasSubstr("assumed")));
    EXPECT_THAT(messageOf<AmbiguousInput>([&] { openCloud({path}); }), HasSubstr("--intrinsics"));
  }
  const CloudPtr scaled =
      openWith(scratch.path("depth/whole.png"), {.intrinsics = "2,2,2,1", .depthScale = 4000});
  EXPECT_EQ(scaled->position(3), (Vec3d{0.5, -0.5, 1}));
  EXPECT_THAT(scaled->warnings, testing::IsEmpty());
  EXPECT_THAT(messageOf([&] { openWith(scratch.path("rgb.tif"), {.intrinsics = "2,2,2,1"}); }),
              HasSubstr("it is a picture"));
}

TEST(Intrinsics, AreTheSameInEveryForm) {
  for (const char* text :
       {"500 0 320\n0 510 240\n0 0 1\n", "K\r\n500;0;320\r\n0;510;240\r\n0;0;1\r\n",
        "[[500, 0, 320], [0, 510, 240], [0, 0, 1]]", "500,510,320,240",
        R"({"width": 640, "height": 480, "intrinsic_matrix": [500, 0, 0, 0, 510, 0, 320, 240, 1]})",
        "image_width: 640\nimage_height: 480\ncamera_matrix:\n  rows: 3\n  cols: 3\n  data: [500, 0, 320, 0, "
        "510, 240, 0, 0, 1]\n",
        "height: 480\nwidth: 640\ndistortion_model: plumb_bob\nd: [0, 0, 0, 0, 0]\nk: [500, 0, 320, 0, 510, "
        "240, 0, 0, 1]\n---\n"})
    EXPECT_EQ(parseCameraFile(text).lens, (Lens{500, 510, 320, 240})) << text;
  EXPECT_THAT(messageOf([] { openIntrinsics("500,320,240"); }), HasSubstr("3 numbers"));
  EXPECT_THAT(
      messageOf([] { parseCameraFile("distortion_model: omni\nK: [5, 0, 3, 0, 5, 2, 0, 0, 1]\nD: [1]\n"); }),
      HasSubstr("omni"));
  EXPECT_TRUE(
      parseCameraFile("distortion_model: equidistant\nK: [5, 0, 3, 0, 5, 2, 0, 0, 1]\n").lens.fisheye);
}

TEST(OtherFormats, RealFilesMatchAnIndependentCount) {
  struct Known {
    std::string name;
    std::size_t finite;
    double lowestY;
  };
  for (const Known& known : std::vector<Known>{{"ptx/1.2-with-color.ptx", 1065, 848'899.70},
                                               {"ptx/complex-transform.ptx", 4, -3.1738},
                                               {"vtk/cloud.00000.vtk", 24'989, -61.4226},
                                               {"mesh/fandisk.obj", 2877, -0.4537},
                                               {"mesh/featuretype.STL", 2010, -1.25},
                                               {"mesh/ballA.off", 1900, -6.9199},
                                               {"depth/frame-000000.depth.png", 273'943, -1.4043}}) {
    REQUIRE_DATA(known.name);
    const CloudPtr cloud =
        openWith(dataPath(known.name),
                 {.intrinsics = known.name.ends_with(".png") ? dataPath("depth/camera-intrinsics.txt") : ""});
    EXPECT_EQ(cloud->finitePoints, known.finite) << known.name;
    EXPECT_NEAR(cloud->bounds.min.y, known.lowestY, 1e-3) << known.name;
  }
  EXPECT_EQ(readImage(dataPath("images/hopper.bmp")).pixels, readImage(dataPath("images/hopper.tif")).pixels);
}

}  // namespace
}  // namespace voxelscope::test
