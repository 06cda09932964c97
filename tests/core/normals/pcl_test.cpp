#include "core/io/open_cloud.hpp"
#include "core/normals/pcl/pcl_session.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <sys/wait.h>

#include <thread>

namespace voxelscope::test {
namespace {

TEST(Pcl, IsDeclinedExactlyWhereItWouldReturnItsInputUnfiltered) {
  const Points points{{0, 0, 0}, {0.001F, 0, 0}, {64, 64, 64}};
  for (const double voxel : {0.05, 0.0496, 0.04}) {
    const auto pcl = openLocalPclSession(points);
    pcl->run({{}, {}, voxel, 0.15, 0}, {});
    const bool unfiltered = pcl->voxels({}).size() == points.size();
    EXPECT_EQ(unfiltered, voxel < 0.05);
    const std::string message = messageOf<Declined>([&] {
      normalsOf("pcl", cloudOf(points), {voxel, 0.15});
    });
    EXPECT_EQ(message.find("unfiltered") != std::string::npos, unfiltered) << message;
  }
}

TEST(Pcl, CancellingKillsAWorkerInTheMiddleOfAJob) {
  // Every centroid is a neighbour of every other: hours of work.
  const auto runner = normalsBackends().require("pcl").prepare(cloudOf(sphere({}, 1, 600'000, 1)), 1);
  std::stop_source stop;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    stop.request_stop();
  });
  EXPECT_THROW(runner->run({0.002, 10}, {stop.get_token(), {}}), Cancelled);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a worker process is left";
  runner->run({0.5, 1}, {});
  EXPECT_EQ(runner->result({})->points.used, 600'000);
}

}  // namespace
}  // namespace voxelscope::test
