// Rigs, tensors, images and features.

#include "core/bev/calibration.hpp"
#include "core/bev/pillar.hpp"
#include "core/io/npy.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kNuScenes = "nuscenes/calibration.json";
const std::string kKitti = "kitti/calib/000001.txt";
const std::string kOneCamera =
    R"({"note": "kept", "cameras": [{"name": "A", "image": "a.png", "width": 160, "height": 90,
    "intrinsics": [[80, 0, 79.5], [0, 80, 44.5], [0, 0, 1]],
    "camera_to_lidar": [[0, 0, 1, 1], [-1, 0, 0, 2], [0, -1, 0, 3], [0, 0, 0, 1]]}]})";

class BevInput : public testing::Test {
protected:
  std::string npy(const std::string& dictionary, const std::string& data) const {
    return m_scratch.write("t.npy", "\x93NUMPY\x01" +
                                        bytesOf(char{0}, static_cast<std::uint16_t>(dictionary.size())) +
                                        dictionary + data);
  }

  std::string messageForRigWith(const std::string& old, const std::string& with) const {
    std::string text = kOneCamera;
    return messageOf<Error>(
        [&] { openRig(m_scratch.write("rig.json", text.replace(text.find(old), old.size(), with))); });
  }

  static BevFrame frameOf(const std::string& rig, const BevSettings& settings,
                          const FrameSources& sources = {}) {
    return prepareFrame(std::make_shared<Rig>(openRig(rig)), settings, sources);
  }

  Scratch m_scratch;
  std::vector<std::string> m_warnings;
};

TEST_F(BevInput, ReadsNpyInEveryLayout) {
  const Tensor columns = readNpy(npy("{'descr': '<i2', 'fortran_order': True, 'shape': (2, 3), }",
                                     bytesOf<short, short, short, short, short, short>(1, 4, 2, 5, 3, -6)),
                                 m_warnings);
  EXPECT_THAT(columns.values, ElementsAre(1, 2, 3, 4, 5, -6));
  EXPECT_THAT(readNpy(npy("{'shape': (3,), 'fortran_order': False, 'descr': '>f2'}",
                          std::string("\xC1\x00\x00\x01\x7C\x00", 6)),
                      m_warnings)
                  .values,
              ElementsAre(-2.5F, 0x1p-24F, INFINITY));
  saveNpy(columns, m_scratch.path("s.npy"));
  EXPECT_EQ(readFile(m_scratch.path("s.npy")).size(), 128 + 24);
  EXPECT_EQ(readNpy(m_scratch.path("s.npy"), m_warnings).shape, columns.shape);
  EXPECT_THAT(m_warnings, testing::IsEmpty());
  readNpy(npy("{'descr': '<f8', 'fortran_order': False, 'shape': (1,), }", bytesOf(0.1)), m_warnings);
  EXPECT_THAT(m_warnings, ElementsAre(HasSubstr("rounded to float32")));

  const auto messageFor = [&](const std::string& path) {
    return messageOf<Error>([&] { readNpy(path, m_warnings); });
  };
  EXPECT_THAT(
      messageFor(npy("{'descr': '<f4', 'fortran_order': False, 'shape': (9999999999, 9999999999), }", "")),
      HasSubstr("t.npy: the file is truncated"));
  EXPECT_THAT(messageFor(npy("{'descr': '|O', 'fortran_order': False, 'shape': (1,), }", "12345678")),
              HasSubstr("not a plain number"));
  EXPECT_THAT(messageFor(m_scratch.write("z.npy", "PK\x03\x04")), HasSubstr("numpy.save"));
}

TEST_F(BevInput, NamesTheCameraAndMatrixThatIsWrong) {
  EXPECT_THAT(messageForRigWith("[-1, 0, 0, 2]", "[-1.1, 0, 0, 2]"),
              HasSubstr("rig.json: camera A: camera_to_lidar is not a rigid pose: it scales"));
  EXPECT_THAT(messageForRigWith("[-1, 0, 0, 2]", "[1, 0, 0, 2]"), HasSubstr("it mirrors"));
  EXPECT_THAT(messageForRigWith("[0, 0, 0, 1]", "[1, 2, 3, 1]"), HasSubstr("transposed"));
  EXPECT_THAT(messageForRigWith("[80, 0, 79.5]", "[0, 0, 79.5]"),
              HasSubstr("intrinsics is not a camera matrix"));
  EXPECT_THAT(messageForRigWith("\"width\"", "\"dist_coeffs\": [1], \"width\""),
              HasSubstr("give the distortion as"));
  EXPECT_THAT(messageForRigWith("160", "\"wide\""), HasSubstr("width must be a whole number"));
  EXPECT_THAT(messageForRigWith("]}]}", ""), HasSubstr("not valid JSON"));
  EXPECT_THAT(messageForRigWith("\"width\"", R"("model": "Omni", "width")"), HasSubstr("omni"));
  EXPECT_THAT(messageForRigWith("\"width\"", R"("d": [1], "width")"), HasSubstr("give the distortion as"));
}

TEST_F(BevInput, WarnsOfWhatARigProbablyMeantOtherwise) {
  const auto warningsWith = [&](const std::string& old, const std::string& with) {
    std::string text = kOneCamera;
    return openRig(m_scratch.write("rig.json", text.replace(text.find(old), old.size(), with))).warnings;
  };

  EXPECT_THAT(warningsWith("\"note\"", R"("lidar": {"path": "a.bin"}, "note")"),
              ElementsAre(HasSubstr("has no sweep")));
}

TEST_F(BevInput, RefusesAJpegThatClaimsMorePixelsThanItCouldHold) {
  std::string jpeg = readFile(fixturePath("../fuzz/inputs/image/jpeg"));
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\xF0\xF0\xF0");
  EXPECT_THAT(messageOf<Error>([&] { readImage(m_scratch.write("a.jpg", jpeg)); }),
              HasSubstr("cannot hold 61680 x 61680 pixels"));
}

TEST_F(BevInput, NeedsImagesOnlyToMakeFeaturesAndNamesAWrongShape) {
  const std::string rig = m_scratch.write("rig.json", kOneCamera);
  EXPECT_THAT(messageOf<Error>([&] { frameOf(rig, {}); }),
              HasSubstr("camera A: " + m_scratch.path("a.png") + ": cannot open it"));
  const FrameSources sources{.features = m_scratch.path("f.npy"), .weights = m_scratch.path("f.npy")};
  saveNpy(*randomTensor({1, 2, 3, 5}, 1), sources.features);
  EXPECT_THAT(frameOf(rig, {}, sources).warnings, ElementsAre(HasSubstr("a.png")));
  EXPECT_THAT(messageOf<Error>([&] { frameOf(rig, {BevMethod::LiftSum}, sources); }),
              HasSubstr("must be [1, 125, 3, 5]"));
  saveNpy(*randomTensor({6, 2, 3, 4}, 1), sources.features);
  EXPECT_THAT(messageOf<Error>([&] { frameOf(rig, {}, sources); }),
              HasSubstr("f.npy: its shape is [6, 2, 3, 4], and features for this rig must be [1, C, h, w]"));
}

TEST_F(BevInput, SaysWhenFeaturesDoNotHaveTheImagesShape) {
  const std::string rig = m_scratch.write("rig.json", kOneCamera);
  const FrameSources sources{.features = m_scratch.path("f.npy")};
  const auto stretched = testing::Contains(HasSubstr("stretched"));
  saveNpy(*randomTensor({1, 2, 16, 44}, 1), sources.features);
  EXPECT_THAT(frameOf(rig, {}, sources).warnings, stretched);
  saveNpy(*randomTensor({1, 2, 25, 44}, 1), sources.features);
  EXPECT_THAT(frameOf(rig, {}, sources).warnings, testing::Not(stretched));
}

TEST_F(BevInput, SavesANudgedRigElsewhereAndKeepsWhatItDoesNotUse) {
  Rig rig = openRig(m_scratch.write("rig.json", kOneCamera));
  Pose& pose = rig.cameras[0].optics.toLidar;
  EXPECT_GT(nudged(pose, {.pitchDegrees = 10}).rotate({0, 0, 1}).z, 0.17);
  EXPECT_LT(nudged(pose, {.rollDegrees = 10}).rotate({1, 0, 0}).z, -0.17);
  pose = nudged(pose, {.yawDegrees = 90, .shift = {0, 0, 0.5}});
  std::filesystem::create_directory(m_scratch.path("out"));
  saveRig(rig, m_scratch.path("out/r.json"));
  const auto json = nlohmann::json::parse(readFile(m_scratch.path("out/r.json")));
  EXPECT_EQ(json.at("note"), "kept");
  EXPECT_EQ(json.at("cameras").at(0).at("image"), "../a.png");
  EXPECT_LT(
      length(openRig(m_scratch.path("out/r.json")).cameras[0].optics.toLidar({0, 0, 1}) - Vec3d{1, 3, 3.5}),
      1e-12);
}

TEST_F(BevInput, ProjectsAsKittisOwnFormulaDoes) {
  REQUIRE_DATA(kKitti);
  const Rig rig = openRig(dataPath(kKitti));
  EXPECT_EQ(rig.cameras.at(0).optics.width, 1242);
  EXPECT_NEAR(rig.ground().value_or(Ground()).height, -1.7, 0.15);
  // P2 * R0_rect * Tr_velo_to_cam * (10, 2, -1, 1), by NumPy.
  const auto seen = Projector(rig.cameras[0].optics)({10, 2, -1}).value_or(Projector::Projection());
  EXPECT_NEAR(seen.pixel.u, 466.2946069, 1e-6);
  EXPECT_NEAR(seen.pixel.v, 250.8025110, 1e-6);
}

TEST_F(BevInput, DoesNotFoldPointsFromOutsideAStrongLensIntoItsImage) {
  Optics optics = cameraFacing(0).optics;
  optics.lens.k1 = -0.08;
  EXPECT_LT(std::abs(optics.lens.project({3.5, 0, 1}).u - 80), 20);
  EXPECT_FALSE(Projector(optics)({1, -3.5, 0}));
  EXPECT_TRUE(Projector(optics)({1, -1, 0}));
}

// Paint that is bright to the cameras is bright to the LiDAR too, but only if the two grids line up.
TEST_F(BevInput, LinesTheSamplesCamerasUpWithItsLidarUntilOneIsNudged) {
  const BevSettings settings{.method = BevMethod::FastBev, .range = 12, .cell = 0.15, .centred = true};
  BevJob job = frameOf("sample:street", settings, {.size = PixelSize{180, 320}}).job;
  const BevMap lidar = mapOf("cpu", prepareFrame(job.rig, {BevMethod::Lidar, 12, 0.15}, {}, {}).job);
  const auto agreement = [&] {
    const BevMap cameras = mapOf("cpu", job);
    std::array<double, 2> paint{};
    for (std::uint32_t cell = 0, cells = lidar.grid.cells(); cell < cells; ++cell) {
      const bool marking = lidar.filled(cell) && lidar.features.values[cell] < -1.79 &&
                           lidar.features.values[kIntensity * cells + cell] > 0.6;
      if (marking && cameras.filled(cell)) ++paint[cameras.features.values[3 * cells + cell] > 0.6 ? 1 : 0];
    }
    EXPECT_GT(paint[0] + paint[1], 50);
    return paint[1] / (paint[0] + paint[1]);
  };
  EXPECT_GT(agreement(), 0.8);
  const auto rig = std::make_shared<Rig>(*job.rig);
  for (Camera& camera : rig->cameras)
    camera.optics.toLidar = nudged(camera.optics.toLidar, {.yawDegrees = 4});
  job.rig = rig;
  EXPECT_LT(agreement(), 0.6);
}

TEST_F(BevInput, FillsMostOfTheGridFromTheRealRig) {
  REQUIRE_DATA(kNuScenes);
  const BevJob job = frameOf(dataPath(kNuScenes), {}).job;
  EXPECT_THAT(job.features->shape, ElementsAre(6, 64, 64, 114));
  const BevMap map = mapOf(bevBackends().fastest().name, job);
  EXPECT_GT(map.filledCells(), 28'000);
  EXPECT_EQ(map.features.values, mapOf("cpu", job).features.values);
}

TEST_F(BevInput, SharesAReturnBetweenTheTwoDepthsAroundIt) {
  const auto rig =
      std::make_shared<Rig>(Rig{.name = "rig",
                                .cameras = {cameraFacing(0)},
                                .sweep = cloudOf({{9, 1, 0}, {3.5F, 1, 0}, {-2, -1, 0}, {30, -1, 0}})});
  const BevJob job{rig, {.depths = {{0, 8, 4}}}, randomTensor({1, 1, 1, 2}, 1)};
  EXPECT_THAT(depthWeightsFromSweep(job).values, ElementsAre(0, 0, 0.75, 0, 0.25, 0, 0, 0));
}

/// One field of a protocol buffer. These are all shorter than 128 bytes or so.
std::string field(int number, const std::string& bytes) {
  const std::string size = bytes.size() < 128 ? bytesOf(static_cast<char>(bytes.size()))
                                              : bytesOf(static_cast<char>(bytes.size() | 128U),
                                                        static_cast<char>(bytes.size() >> 7U));
  return bytesOf(static_cast<char>(number << 3 | 2)) + size + bytes;
}

std::string field(int number, int value) {
  return bytesOf(static_cast<char>(number << 3), static_cast<char>(value));
}

TEST_F(BevInput, RunsAnOnnxBackboneAndTimesItApart) {
  const auto tensor = [](const std::string& name, int side) {
    const auto axis = [](int extent) { return field(1, field(1, extent)); };
    return field(1, name) +
           field(2, field(1, field(1, 1) + field(2, axis(1) + axis(3) + axis(side) + axis(side))));
  };
  static const std::string kOfIntegers = "\xA0\x01\x07";  // Field 20, the attribute's type.
  const auto twos = [](const std::string& name) {
    return field(5, field(1, name) + field(8, 2) + field(8, 2) + kOfIntegers);
  };
  const std::string node =
      field(1, "in") + field(2, "out") + field(4, "MaxPool") + twos("kernel_shape") + twos("strides");
  const auto model = [&](const std::string& name, const std::string& more) {
    return m_scratch.write(
        name, field(1, 7) +
                  field(7, field(1, node) + field(11, tensor("in", 4)) + field(12, tensor("out", 2)) + more) +
                  field(8, field(2, 11)));
  };
  const std::string path = model("pool.onnx", "");

  const auto image = std::make_shared<Image>(Image{4, 4, Buffer<std::uint8_t>(48, 0)});
  image->pixels[3 * 3] = 255;  // Red, at the top right.
  Camera camera = cameraFacing(0);
  camera.image = image;
  const auto rig = std::make_shared<Rig>(Rig{"rig", {camera}});
  BevFrame frame = prepareFrame(rig, {}, {.backbone = path, .size = PixelSize{4, 4}});
  timePreparation(frame, {.warmup = 0, .iterations = 2});
  ASSERT_THAT(frame.job.features->shape, ElementsAre(1, 3, 2, 2));
  EXPECT_NEAR(frame.job.features->values[1], (1 - 0.485) / 0.229, 1e-5);
  EXPECT_NEAR(frame.job.features->values[9], -0.406 / 0.225, 1e-5);
  EXPECT_EQ(frame.preparation.at(0).name, "backbone");
  EXPECT_THAT(
      messageOf<Error>([&] { prepareFrame(rig, {}, {.backbone = m_scratch.write("bad.onnx", "no")}, {}); }),
      testing::ContainsRegex("bad.onnx: .* cannot load it"));

  const std::string two = model("two.onnx", field(1, field(1, "in") + field(2, "full") + field(4, "Relu")) +
                                                field(12, tensor("full", 4)));
  const auto shapeOf = [&](const char* output) {
    return prepareFrame(rig, {}, {.backbone = two, .size = PixelSize{4, 4}, .output = output})
        .job.features->shape;
  };
  EXPECT_THAT(messageOf<Error>([&] { shapeOf(""); }),
              testing::AllOf(HasSubstr("2 outputs"), HasSubstr("full"), HasSubstr("--backbone-output")));
  EXPECT_THAT(shapeOf("out"), ElementsAre(1, 3, 2, 2));
  EXPECT_THAT(shapeOf("full"), ElementsAre(1, 3, 4, 4));
}

TEST_F(BevInput, FusesEqualGridsAndNamesHowOthersDiffer) {
  const RigPtr rig = randomRig(1, 1);
  const auto pillars = [&](double range, double cell) {
    return mapOf("cpu", prepareFrame(rig, {BevMethod::Lidar, range, cell}, {}, {}).job);
  };
  const BevMap cameras = mapOf("cpu", {rig, {.range = 10}, randomTensor({1, 3, 4, 5}, 1)});
  const BevMap fused = fuse(cameras, pillars(10, 0.5));
  EXPECT_THAT(fused.features.shape, ElementsAre(7, 40, 40));
  EXPECT_TRUE(
      std::ranges::equal(std::span(fused.features.values).subspan(4800), pillars(10, 0.5).features.values));
  EXPECT_THAT(messageOf<Error>([&] { fuse(cameras, pillars(20, 1)); }),
              HasSubstr("cells of 0.5 m against 1 m; a corner at (-10, -10) m against (-20, -20) m"));
}

TEST_F(BevInput, CountsDifferencesByValueAndByCell) {
  const BevGrid grid{0, 0, 1, 3, 1};
  const BevDifference difference = compareMaps({grid, {{2, 1, 3}, {1, NAN, 0, 5, 2, 0}}, {1, 1, 1}},
                                               {grid, {{2, 1, 3}, {4, NAN, 0, 4, NAN, 0}}, {1, 1, 0}});
  EXPECT_EQ(difference.differingValues, 3);
  EXPECT_EQ(difference.differingCells, 2);
  EXPECT_EQ(difference.nonFiniteMismatches, 1);
  EXPECT_EQ(difference.filledOnlyInA, 1);
  EXPECT_THAT(difference.byCell, ElementsAre(3, INFINITY, 0));
}

}  // namespace
}  // namespace voxelscope::test
