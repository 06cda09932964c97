// Recordings that rosbags wrote, and real ones.

#include "core/base/random.hpp"
#include "core/bev/rig.hpp"
#include "core/io/drive/poses.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/recording/topics.hpp"
#include "tests/support/drives.hpp"
#include "tests/support/writers.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Vec3d kLidarOnVehicle{0, 0, 0.5};

CloudPtr openTopic(const std::string& path, const std::string& topic, std::optional<std::size_t> frame = {}) {
  return openCloud({path}, {.task = {}, .import = {.topic = topic, .frame = frame}});
}

class Recordings : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override { REQUIRE_MODULE("rosbags"); }
  std::string written(const std::string& scene) const { return writeRecording(m_scratch, scene, GetParam()); }

  Scratch m_scratch;
};

TEST_P(Recordings, GiveEachFrameInAnyOrderWithItsPoseAndItsImage) {
  const std::string path = written("drive");
  const Drive drive({path}, {});
  ASSERT_EQ(drive.size(), 5);
  const DrivePoses poses = requirePoses(drive);
  for (const int frame : {3, 0, 4, 1, 2}) {
    const CloudPtr cloud = drive.cloud(frame);
    ASSERT_EQ(cloud->points.size(), 3000 + frame);
    EXPECT_EQ((*cloud->intensity())[17], frame);
    EXPECT_THAT(cloud->warnings, testing::IsEmpty());
    EXPECT_TRUE(
        isNear(poses.at(frame), poseAtFrame(frame).after({.translation = kLidarOnVehicle}), 1e-6, 1e-5));
    EXPECT_LT(distanceFromRoom(poses.at(frame)(cloud->position(17))), 1e-5);

    const Rig rig = openRigAt(drive, frame, path, {});
    ASSERT_EQ(rig.cameras.size(), 1);
    const Camera& camera = rig.cameras[0];
    EXPECT_NEAR(camera.offsetMs.value_or(0), 12, 1e-6);
    EXPECT_THAT(std::span(camera.image->pixels).first(3), ElementsAre(10 * frame, 100, 200));
    EXPECT_EQ(camera.optics.lens.fx, 4);
    // The vehicle has moved on by the time of the image.
    const Pose mounted{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {1, 0, 0.75}};
    EXPECT_TRUE(isNear(poses.at(frame).after(camera.optics.toLidar), poseAtFrame(frame + 0.12).after(mounted),
                       1e-6, 1e-5));
  }
  EXPECT_THAT(messageOf([&] { openTopic(path, "", 5); }),
              testing::AllOf(HasSubstr(path), HasSubstr("no frame 5")));
}

INSTANTIATE_TEST_SUITE_P(All, Recordings,
                         testing::Values("bag", "bag_bz2", "bag_lz4", "bag_split", "db3", "db3_message",
                                         "db3_split", "mcap", "mcap_storage", "mcap_split"),
                         [](const auto& each) { return each.param; });

class Containers : public Recordings {};

TEST_P(Containers, HoldPointsInEveryLayout) {
  const std::string path = written("layouts");
  for (const std::string topic : {"/big_endian", "doubles", "/padded_rows", "/livox"}) {
    SCOPED_TRACE(topic);
    const CloudPtr cloud = openTopic(path, topic);
    ASSERT_EQ(cloud->points.size(), 6);
    EXPECT_EQ(cloud->rows, topic == "/padded_rows" ? 2 : 1);
    for (int i = 0; i < 6; ++i) {
      EXPECT_EQ(cloud->position(i), (Vec3d{i + 1.0, 2.0 * i, -1.0 * i}));
      EXPECT_EQ((*cloud->field(topic == "/livox" ? "line" : "ring"))[i], i);
    }
  }
  const std::string doubt = messageOf<AmbiguousInput>([&] { openTopic(path, ""); });
  EXPECT_THAT(doubt, testing::AllOf(HasSubstr("--topic"), HasSubstr("/livox (1 frame)"), HasSubstr("<b>=1+1"),
                                    testing::Not(HasSubstr("\x1b"))));
  EXPECT_THAT(messageOf([&] { openTopic(path, "/depth/camera_info"); }), HasSubstr("CameraInfo"));
  EXPECT_THAT(messageOf([&] { openTopic(path, "/typo"); }),
              testing::AllOf(HasSubstr("no topic"), HasSubstr("/doubles")));
}

TEST_P(Containers, HoldPicturesAndDepthInEveryEncoding) {
  const std::string path = written("layouts");
  for (const std::string topic : {"/rgb/image", "/bgra/image", "/bayer/image", "/rgb/image/compressed"}) {
    const Image image = readRecordedPicture(*openRecording(path), {.topic = topic});
    EXPECT_THAT(std::span(image.pixels).subspan(15, 3), ElementsAre(10, 20, 30)) << topic;
  }
  for (const std::string topic : {"/depth/image", "/depth/metres", "/depth/image/compressedDepth"}) {
    const CloudPtr cloud = openTopic(path, topic);
    EXPECT_EQ(cloud->finitePoints, 6) << topic;
    EXPECT_EQ(cloud->position(3), (Vec3d{2, -2, 4})) << topic;
  }
}

TEST_P(Containers, GiveTheirWholeMessagesWhereverTheyAreCut) {
  std::string path = written("drive");
  if (isFolder(path)) path += "/drive." + GetParam().substr(0, GetParam().find('_'));
  const std::string whole = readFile(path);
  const Scratch elsewhere;
  Random random(3);
  std::size_t framesBefore = 0;
  // SQLite moves its first rows to a later page once it has more.
  for (std::size_t tenths = GetParam() == "db3" ? 5 : 3; tenths < 10; ++tenths) {
    const std::string cut = elsewhere.write(std::to_string(tenths) + path.substr(path.rfind('.')),
                                            whole.substr(0, whole.size() * tenths / 10 + random.below(1000)));
    const Drive drive({cut}, {});
    EXPECT_GE(drive.size(), std::max(framesBefore, tenths / 2 - 1));
    framesBefore = drive.size();
    for (std::size_t frame = 0; frame < drive.size(); ++frame)
      EXPECT_EQ(drive.cloud(frame)->points.size(), 3000 + frame);
    EXPECT_THAT(drive.cloud(0)->warnings,
                testing::Contains(testing::AllOf(HasSubstr(cut), HasSubstr("cut off"),
                                                 HasSubstr("whole message"), HasSubstr("at least"))));
  }
  EXPECT_EQ(framesBefore, 4);
}

INSTANTIATE_TEST_SUITE_P(All, Containers, testing::Values("bag", "bag_lz4", "db3", "mcap"),
                         [](const auto& each) { return each.param; });

TEST(Recording, ThatIsSplitKeepsItsUnfinishedFileAndItsTransformsWhenNamedInParts) {
  REQUIRE_MODULE("rosbags");
  const Scratch scratch;
  const std::string folder = writeRecording(scratch, "drive", "bag_split");
  std::filesystem::rename(folder + "/run_10.bag", folder + "/run_10.bag.active");
  EXPECT_EQ(Drive({folder}, {}).size(), 5);
  const Drive parts(filesIn(folder), {});
  EXPECT_TRUE(
      isNear(requirePoses(parts).at(4), poseAtFrame(4).after({.translation = kLidarOnVehicle}), 1e-6, 1e-5));
}

TEST(Recording, ThatIsNoneIsRefusedByName) {
  const Scratch scratch;
  for (const std::string name : {"a.bag", "a.db3", "a.mcap"}) {
    for (const std::string bytes : {"", "words", "#ROSBAG V1.2\n", "SQLite format 3"})
      EXPECT_THAT(messageOf<Error>([&] { openCloud({scratch.write(name, bytes)}); }),
                  testing::StartsWith(scratch.path(name) + ": "));
  }
}

TEST(Recording, RealOnesMatchAnIndependentCount) {
  struct Known {
    std::string name;
    std::string topic;
    std::size_t frames;
    std::size_t points;
    double highestX;
  };
  for (const Known& known : std::vector<Known>{{"luminar_lz4.bag", "", 5, 35'707, 192.9738},
                                               {"sick_radar_lidar_bz2.bag", "/cloud", 89, 541, 1.4103},
                                               {"ouster_ros1.mcap", "", 2, 131'072, 13.7211},
                                               {"kitti_db3", "", 3, 12'467, 76.4047},
                                               {"kitti_mcap/metadata.yaml", "", 3, 12'467, 76.4047}}) {
    REQUIRE_DATA("ros/" + known.name);
    SCOPED_TRACE(known.name);
    const Drive drive({dataPath("ros/" + known.name)}, {.topic = known.topic});
    EXPECT_EQ(drive.size(), known.frames);
    EXPECT_EQ(drive.cloud(0)->points.size(), known.points);
    EXPECT_NEAR(drive.cloud(0)->bounds.max.x, known.highestX, 1e-4);
    EXPECT_GT(drive.cloud(known.frames - 1)->finitePoints, 0);
  }
}

}  // namespace
}  // namespace voxelscope::test
