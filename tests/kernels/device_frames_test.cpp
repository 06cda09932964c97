// Frames that come and stay in the GPU's memory, on a caller's own stream.

#include "core/bev/map_file.hpp"
#include "core/bev/placing.hpp"
#include "core/normals/estimator.hpp"
#include "kernels/bev_pooler.hpp"
#include "kernels/runtime/resources.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/rigs.hpp"

#include <thread>

namespace voxelscope::test {
namespace {

class DeviceFrames : public BackendTest {};

TEST_P(DeviceFrames, WaitForTheCallersStreamAndStayOnTheDevice) {
  NormalsEstimator estimator(normalsBackends().require(GetParam()));
  const gpu::Stream stream;
  gpu::Array<Vec3f> onDevice;
  onDevice.reserve(40'000);
  for (const int count : {30'000, 500, 0, 39'000}) {
    Points points = mixedScene(std::max(count, 1), count);
    points.resize(count);
    const Buffer<Vec3f> pinned(points.begin(), points.end(), fastestHostMemory());
    // The points arrive late, so an estimator that ignored the stream would read the frame before.
    const auto dawdle = [](void*) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); };
    CUDA_CALL(cudaLaunchHostFunc(stream.get(), dawdle, nullptr));
    gpu::copyAsync(onDevice.data(), pinned.data(), pinned.size(), stream.get());

    const DevicePoints frame{reinterpret_cast<const float*>(onDevice.data()), points.size(), sizeof(Vec3f),
                             stream.get()};
    const DeviceNormals normals = estimator.computeOnDevice(frame, {0.05, 0.15});
    ASSERT_TRUE(count == 0 || gpu::residenceOf(normals.voxels) == gpu::Residence::Device);
    NormalsResult fetched;
    fetched.voxels.resize(normals.count);
    gpu::copyAsync(fetched.voxels.data(), normals.voxels, normals.count, stream.get());
    stream.wait();
    EXPECT_TRUE(sameBits(fetched, *normalsOf("cpu", cloudOf(points), {0.05, 0.15}))) << count;
  }
}

TEST_P(DeviceFrames, AreNotTakenForHostMemoryAndNeedAnOrientationThatTheFitGives) {
  NormalsEstimator estimator(normalsBackends().require(GetParam()));
  const Points points = mixedScene(100, 1);
  const auto copy = copyToGpu(std::as_bytes(std::span(points)));
  const auto* xyz = static_cast<const float*>(copy.get());
  EXPECT_THROW(estimator.compute(StridedPoints{xyz, points.size()}, {}), UsageError);
  EXPECT_THROW(estimator.computeOnDevice({xyz, points.size()}, {.orientation = Orientation::automatic()}),
               UsageError);
}

INSTANTIATE_TEST_SUITE_P(Normals, DeviceFrames, testing::Values("cuda"), backendTestName);

class DevicePooling : public BevBackendTest {};

TEST_P(DevicePooling, FollowsTheCallersStreamAndGivesEachConventionsMap) {
  const RigPtr rig = randomRig(2, 3);
  const gpu::Stream stream;
  for (const Convention convention :
       {Convention::Own, Convention::Lss, Convention::BevDet, Convention::FastBev}) {
    BevSettings settings = settingsOf(convention);
    settings.extent = {-8, 32, -16, 8};
    BevJob job{placedRig(rig, settings), settings, randomTensor({3, 5, 9, 16}, 1)};
    if (settings.method == BevMethod::LiftSum)
      job.weights = randomTensor({3, settings.depthSamples().size(), 9, 16}, 2);
    const bool moves = convention == Convention::Own || convention == Convention::Lss;
    BevPooler pooler(moves ? *randomRig(5, 3) : *rig, settings, {3, 5, 9, 16});
    if (moves) pooler.recalibrate(*rig, stream.get());
    EXPECT_THROW(pooler.recalibrate(*randomRig(5, 2), stream.get()), UsageError);
    const Tensor expected = inAxes(mapOf("cpu", job).features, settings.axes);
    ASSERT_THAT(pooler.mapShape(), testing::ElementsAreArray(expected.shape));

    std::array<gpu::Array<float>, 3> onDevice;
    const auto upload = [&stream](gpu::Array<float>& to, const TensorPtr& from) -> const float* {
      if (!from) return nullptr;
      gpu::copyAsync(to.reserve(from->values.size()), from->values.data(), from->values.size(), stream.get());
      return to.data();
    };
    float* map = onDevice[2].reserve(expected.values.size());
    pooler.pool(upload(onDevice[0], job.features), upload(onDevice[1], job.weights), map, stream.get());
    std::vector<float> fetched(expected.values.size());
    gpu::copyAsync(fetched.data(), map, fetched.size(), stream.get());
    stream.wait();
    EXPECT_THAT(fetched, testing::Pointwise(testing::FloatNear(1e-3), expected.values));
  }
}

INSTANTIATE_TEST_SUITE_P(Bev, DevicePooling, testing::Values("cuda"), backendTestName);

}  // namespace

}  // namespace voxelscope::test
