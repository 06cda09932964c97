// Folders of frames, their poses, and maps of them.

#include "core/bev/rig.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/drive/poses.hpp"
#include "core/io/drive/trajectory.hpp"
#include "core/io/folder.hpp"
#include "core/io/open_cloud.hpp"
#include "tests/support/drives.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

namespace fs = std::filesystem;

/// KITTI's: x right, y down and z forward.
constexpr Pose kLidarToCamera{{0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0.1, -0.2, -0.3}};

std::string tumRow(double seconds, double frame) {
  const double half = frame * std::numbers::pi / 180;
  return fmt::format("{:.6f} {} {} 0 0 0 {} {}\n", seconds, 0.3 * frame, 0.05 * frame, std::sin(half),
                     std::cos(half));
}

void writePicture(const Scratch& scratch, const std::string& name, std::uint8_t shade) {
  fs::create_directories(fs::path(scratch.path(name)).parent_path());
  savePng(8, 6, std::vector<std::uint8_t>(48, shade), scratch.path(name));
}

TEST(Drive, CountsFramesInNaturalOrderAndInRanges) {
  const Scratch scratch;
  for (const char* name : {"10.xyz", "9.xyz", "100.xyz", "11.xyz"}) scratch.write(name, "1 2 3\n");
  const Drive drive({scratch.path("")}, {.frames = parseFrameRange("1::2")});
  EXPECT_THAT(drive.chosenFrames(), ElementsAre(1, 3));
  EXPECT_THAT(drive.nameOf(1), testing::EndsWith("/10.xyz"));
  EXPECT_THAT(messageOf([&] { Drive({scratch.path("")}, {.frames = {4}}).chosenFrames(); }),
              HasSubstr("no frame 4"));
  EXPECT_THAT(messageOf([&] { openCloud({scratch.path("")}); }),
              testing::AllOf(HasSubstr("--frame"), HasSubstr("--sequence")));
  for (const char* wrong : {"3", "5:1", "::0", "a:b", "-1:"})
    EXPECT_THROW(parseFrameRange(wrong), UsageError) << wrong;
}

TEST(Drive, ReadsTimesInNamesAndOrdersByThem) {
  for (const char* name : {"1700000000.05.pcd", "1700000000_050000000.pcd", "1700000000_50000000.pcd",
                           "os1_1700000000-050.pcd", "scan_1700000000050000.npy"})
    EXPECT_NEAR(asSeconds(numberInName(name).value_or(0)), 1'700'000'000.05, 1e-6) << name;
  EXPECT_EQ(numberInName("drive2/cam0_000012.pcd.bin"), 12);
  EXPECT_EQ(numberInName("12.125.pcd"), 12.125);
  EXPECT_EQ(numberInName("map.pcd"), std::nullopt);
  const std::vector<std::string> names{
      "0.05.xyz",           "0.1.xyz",           "0.15.xyz", "1.xyz",    "1.5.xyz",
      "t1700000000.05.xyz", "t1700000000.1.xyz", "v1.9.xyz", "v1.10.xyz"};
  EXPECT_TRUE(std::ranges::is_sorted(names, inNaturalOrder));
}

TEST(Poses, AreTheSameInEveryForm) {
  const Pose pose = poseAtFrame(3);
  const std::string row = poseRow(pose);
  const double z = std::sin(3 * std::numbers::pi / 180);
  for (const std::string& text :
       {row, "0.5 " + row, row.substr(0, row.size() - 1) + " 0 0 0 1", "# time x y z\n" + tumRow(1, 3),
        fmt::format("#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],q_RS_w [],q_RS_x [],q_RS_y "
                    "[],q_RS_z []\n5,0.9,0.15,0,{},0,0,{}\n",
                    std::sqrt(1 - z * z), z),
        fmt::format("%time,field.header.frame_id,field.pose.position.x,field.pose.position.y,field.pose."
                    "position.z,field.pose.orientation.x,field.pose.orientation.y,field.pose.orientation.z,"
                    "field.pose.orientation.w\n5,map,0.9,0.15,0,0,0,{},{}\n",
                    z, std::sqrt(1 - z * z)),
        fmt::format("{} {} 0 0.9\n{} {} 0 0.15\n0 0 1 0\n0 0 0 1\n", pose.x.x, pose.x.y, pose.y.x, pose.y.y)})
    EXPECT_TRUE(isNear(parseTrajectory(text).poses.at(0), pose, 1e-9, 1e-6)) << text;
  EXPECT_THAT(messageOf([] { parseTrajectory("2 0 0 0 0 2 0 0 0 0 2 0\n"); }), HasSubstr("line 1"));
  EXPECT_THAT(parseTrajectory("%time,field.header.stamp,x,y,z,qx,qy,qz,qw\n7.5,7.25,0,0,0,0,0,0,1\n").times,
              ElementsAre(7.25));
  EXPECT_THAT(messageOf([] { parseTrajectory("1 0 0 0 0 0 0 5\n"); }), HasSubstr("quaternion"));
}

TEST(Poses, AreTakenFromTheColumnsThatTheirHeadingsName) {
  const Pose expected{.translation = {7.5, 8, 9}};
  for (const char* text :
       {"idx,x,y,z,qx,qy,qz,qw\n0,7.5,8,9,0,0,0,1\n", "x,y,z,qx,qy,qz,qw\nm,m,m,-,-,-,-\n7.5,8,9,0,0,0,1\n",
        "x,y,z,rot_w,rot_x,rot_y,rot_z\n7.5,8,9,1,0,0,0\n",
        "vx,quality,pos x,pos y,pos z,qw,qx,qy,qz\n2,3,7.5,8,9,1,0,0,0\n"})
    EXPECT_TRUE(isNear(parseTrajectory(text).poses.at(0), expected, 1e-9, 1e-6)) << text;
  for (const char* text : {"frame,time,x,y,z,qx,qy,qz,qw\n0,2.5,7,8,9,0,0,0,1\n",
                           "x,y,z,qx,qy,qz,qw,timestamp\n7,8,9,0,0,0,1,2.5\n"})
    EXPECT_THAT(parseTrajectory(text).times, ElementsAre(2.5)) << text;
  EXPECT_THAT(messageOf([] { parseTrajectory("a,b,c,q0,q1,q2,q3\n7.5,8,9,1,0,0,0\n"); }), HasSubstr("q0"));
  EXPECT_THAT(messageOf([] { parseTrajectory("gps_x,map_x,y,z,qx,qy,qz,qw\n1.5,2,8,9,0,0,0,1\n"); }),
              HasSubstr("map_x"));
  EXPECT_THAT(messageOf([] { parseTrajectory(poseRow({}) + poseRow({}) + "1 0 0 0\n"); }),
              HasSubstr("line 3"));
}

TEST(Poses, WithThreeDecimalsStillTurnBetweenTheirTimes) {
  const auto row = [](int time, double angle) {
    return fmt::format("{0} {1:.3f} {2:.3f} 0 0 {3:.3f} {1:.3f} 0 0 0 0 1 0\n", time, std::cos(angle),
                       -std::sin(angle), std::sin(angle));
  };
  for (int step = 0; step < 200; ++step) {
    const double angle = 0.03 * step;
    const Pose between = parseTrajectory(row(2, angle) + row(4, angle + 0.4)).at(3).value_or(Pose());
    ASSERT_NEAR(between.x.x, std::cos(angle + 0.2), 5e-3) << angle;
  }
}

TEST(Poses, GoByTheNumberThatTellsTheFramesApartUnlessTheyHaveAClock) {
  const Scratch scratch;
  fs::create_directory(scratch.path("scans"));
  for (const char* name : {"scans/seq00_0.xyz", "scans/seq00_2.xyz"}) scratch.write(name, "1 2 3\n");
  const Drive drive({scratch.path("scans")}, {.poses = writePoses(scratch, 4)});
  EXPECT_TRUE(isNear(requirePoses(drive).at(1), poseAtFrame(2), 1e-6, 1e-4));
  const std::string timed = scratch.write("tum.txt", tumRow(50, 0) + tumRow(50.01, 1) + tumRow(50.02, 2));
  EXPECT_THAT(messageOf([&] { requirePoses(Drive({scratch.path("scans")}, {.poses = timed})); }),
              HasSubstr("3 poses for 2 frames"));
}

TEST(Frames, AreNotDisplacedByAStrayTableOrAResult) {
  const Scratch scratch;
  const std::string rows = "1.5 2 3\n0.5 2.5 1\n3.5 1 2\n2.5 4 1\n1.5 3 0\n0.5 1 1\n";
  for (const char* name : {"0.txt", "1.txt", "2.txt", "result.csv", "imu.csv"}) scratch.write(name, rows);
  scratch.write("map.pcd", pcdText({{1, 2, 3}}));
  EXPECT_THAT(listSequence(scratch.path("")),
              testing::AllOf(testing::SizeIs(3), testing::Each(testing::EndsWith(".txt"))));
}

TEST(Poses, WithTimesAreFoundForFramesThatAreNamedByTheirs) {
  const Scratch scratch;
  fs::create_directory(scratch.path("scans"));
  for (const char* name : {"1700000000.25.xyz", "1700000000.75.xyz", "1700000009.00.xyz"})
    scratch.write(std::string("scans/") + name, "1 2 3\n");
  const Drive drive({scratch.path("scans")},
                    {.poses = scratch.write("tum.txt", tumRow(1'700'000'000, 0) + tumRow(1'700'000'000.5, 4) +
                                                           tumRow(1'700'000'001, 8))});
  const DrivePoses poses = requirePoses(drive);
  EXPECT_TRUE(isNear(poses.at(1), poseAtFrame(6), 1e-5, 1e-4));
  EXPECT_THAT(messageOf([&] { poses.at(2); }), HasSubstr("no pose at its time"));
}

TEST(Poses, ThatDoNotFitTheFramesAreRefused) {
  const Scratch scratch;
  const Drive drive({writeSweeps(scratch, "sweeps", 3)}, {.poses = writePoses(scratch, 2)});
  EXPECT_THAT(messageOf([&] { requirePoses(drive); }), HasSubstr("2 poses for 3 frames"));
  EXPECT_THAT(messageOf([&] { requirePoses(Drive({scratch.path("sweeps")}, {})); }), HasSubstr("--poses"));
}

TEST(Accumulating, PutsEveryFrameOnTheSurfacesFacingItsOwnSensor) {
  const Scratch scratch;
  const CloudPtr map = openCloud(
      {writeSweeps(scratch, "sweeps", 5)},
      {.task = {}, .import = {.frames = {0, 4, 2}, .poses = writePoses(scratch, 5), .accumulate = true}});
  ASSERT_EQ(map->scans.size(), 3);
  EXPECT_LT(length(map->scans[2].sensor - poseAtFrame(4).translation), 1e-9);
  EXPECT_EQ((*map->field("frame"))[map->points.size() - 1], 4);
  for (std::size_t i = 0; i < map->points.size(); ++i) ASSERT_LT(distanceFromRoom(map->position(i)), 1e-5);
}

// No one viewpoint could face both sides of the wall.
TEST(Accumulating, TurnsEachSideOfAWallToTheSensorThatSawIt) {
  const Scratch scratch;
  fs::create_directory(scratch.path("scans"));
  for (const char* name : {"scans/0.pcd", "scans/1.pcd"})
    scratch.write(name, pcdText(Scene().addFace({2, -1, -1}, {0, 2, 0}, {0, 0, 2}, 0.04).points));
  const std::string poses =
      scratch.write("poses.txt", poseRow({}) + poseRow({{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {5, 0, 0}}));
  const NormalsResultPtr result = normalsOf(
      "cpu", openCloud({scratch.path("scans")}, {.task = {}, .import = {.poses = poses, .accumulate = true}}),
      automaticAt(0.1));
  ASSERT_GT(result->counts.validNormals, 700);
  for (const Voxel& voxel : result->voxels)
    EXPECT_NEAR(voxel.normal.x, voxel.centroid.x < 2.5 ? -1 : 1, 1e-3);
}

TEST(Kitti, OdometryOpensAsDownloadedWithItsCamerasPosesBroughtToTheLidar) {
  const Scratch scratch;
  writeSweeps(scratch, "dataset/sequences/07/velodyne", 3);
  fs::create_directory(scratch.path("dataset/poses"));
  std::string poses;
  for (const int frame : {0, 1, 2}) {
    poses += poseRow(kLidarToCamera.after(poseAtFrame(frame)).after(kLidarToCamera.inverse()));
    writePicture(scratch, fmt::format("dataset/sequences/07/image_2/{:06}.png", frame), 10 * frame);
  }
  scratch.write("dataset/poses/07.txt", poses);
  scratch.write("dataset/sequences/07/calib.txt",
                "P2: 4 0 4 0 0 4 3 0 0 0 1 0\nTr: " + poseRow(kLidarToCamera));
  for (const char* opened : {"dataset", "dataset/sequences/07", "dataset/sequences/07/velodyne/"}) {
    SCOPED_TRACE(opened);
    const Drive drive({scratch.path(opened)}, {});
    EXPECT_TRUE(isNear(requirePoses(drive).at(2), poseAtFrame(2), 1e-9, 1e-6));
    const Rig rig = openRig(scratch.path(opened), {.import = {.frame = 2}});
    EXPECT_EQ(rig.cameras.at(0).image->pixels[0], 20);
    EXPECT_TRUE(isNear(rig.cameras[0].optics.toLidar, kLidarToCamera.inverse(), 1e-9, 1e-6));
    EXPECT_EQ(rig.sweep->points.size(), sweepOfRoom(2).points.size());
  }
  EXPECT_THAT(messageOf<UsageError>([&] {
                refuseToOverwrite(scratch.path("dataset/poses/07.txt"),
                                  filesBehind({scratch.path("dataset")}, {}));
              }),
              HasSubstr("overwrite"));
  const Pose sideways{.translation = {0, 1, 0}};
  scratch.write(
      "dataset/poses/07.txt",
      poseRow({}) + poseRow({}) + poseRow(kLidarToCamera.after(sideways).after(kLidarToCamera.inverse())));
  EXPECT_TRUE(isNear(requirePoses(Drive({scratch.path("dataset")}, {})).at(2), sideways, 1e-9, 1e-6));
  scratch.write("dataset/poses/07.txt", poses);
  fs::remove(scratch.path("dataset/sequences/07/calib.txt"));
  EXPECT_THAT(messageOf([&] { requirePoses(Drive({scratch.path("dataset")}, {})); }), HasSubstr("calib.txt"));
}

TEST(Kitti, ARawDriveOpensAsDownloadedWithPosesFromItsGps) {
  const Scratch scratch;
  const std::string root = "2011_09_26/2011_09_26_drive_0001_sync/";
  writeSweeps(scratch, root + "velodyne_points/data", 2);
  fs::create_directories(scratch.path(root + "oxts/data"));
  // It heads north, where a hundred-thousandth of a degree is 1.1132 m.
  scratch.write(root + "oxts/data/000000.txt", "49 8.4 112 0 0 1.5707963267949 0 0\n");
  scratch.write(root + "oxts/data/000001.txt", "49.00001 8.4 112.5 0 0 1.5707963267949 0 0\n");
  writePicture(scratch, root + "image_02/data/000000.png", 7);
  scratch.write("2011_09_26/calib_imu_to_velo.txt",
                "calib_time: 25-May-2012 16:47:16\nR: 1 0 0 0 1 0 0 0 1\nT: -0.8 0.3 -0.8\n");
  scratch.write("2011_09_26/calib_velo_to_cam.txt",
                "calib_time: 15-Mar-2012 11:37:16\nR: 0 -1 0 0 0 -1 1 0 0\nT: 0.1 -0.2 -0.3\n");
  scratch.write(
      "2011_09_26/calib_cam_to_cam.txt",
      "calib_time: 09-Jan-2012 13:57:47\nR_rect_00: 1 0 0 0 1 0 0 0 1\nP_rect_02: 4 0 4 0 0 4 3 0 0 0 1 0\n");
  const Drive drive({scratch.path("2011_09_26")}, {});
  EXPECT_TRUE(isNear(requirePoses(drive).at(1), {.translation = {1.1132, 0, 0.5}}, 1e-4, 1e-6));
  const Rig rig = openRig(scratch.path(root));
  EXPECT_EQ(rig.cameras.at(0).image->pixels[0], 7);
  EXPECT_TRUE(isNear(rig.cameras[0].optics.toLidar, kLidarToCamera.inverse(), 1e-9, 1e-6));
}

TEST(Rig, TakesACamerasLensFromItsCameraInfo) {
  const Scratch scratch;
  writePicture(scratch, "front.png", 1);
  scratch.write("front.yaml",
                "image_width: 8\nimage_height: 6\ncamera_matrix: {data: [5, 0, 4, 0, 5, 3, 0, 0, "
                "1]}\ndistortion_model: plumb_bob\n"
                "distortion_coefficients: {data: [-0.1, 0, 0, 0, 0]}\nprojection_matrix: {data: [4.5, 0, 4, "
                "0, 0, 4.5, 3, 0, 0, 0, 1, 0]}\n");
  const auto lensWith = [&](const std::string& more) {
    return openRig(
               scratch.write(
                   "rig.json",
                   R"({"cameras": [{"image": "front.png", "camera_info": "front.yaml", )" + more +
                       R"("camera_to_lidar": [[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 0], [0, 0, 0, 1]]}]})"))
        .cameras.at(0)
        .optics.lens;
  };
  EXPECT_THAT((std::array{lensWith("").fx, lensWith("").k1}), ElementsAre(5, -0.1));
  EXPECT_EQ(lensWith(R"("rectified": true, )"), (Lens{4.5, 4.5, 4, 3}));
}

}  // namespace
}  // namespace voxelscope::test
