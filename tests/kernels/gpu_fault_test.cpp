// What happens when the card is full, or cannot run this build's code.

#include "core/bev/traits.hpp"
#include "core/image/traits.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/traits.hpp"
#include "core/sparse/traits.hpp"
#include "kernels/image_backends.hpp"
#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/resources.hpp"
#include "kernels/sparse_backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const Repetition kOnce{.warmup = 0, .iterations = 1};

auto isAboutMemory() {
  return AllOf(HasSubstr("not enough GPU"), HasSubstr("close other programs"));
}

/// Holds all of the card's free memory, as another program might.
std::vector<gpu::Array<char>> fillCard() {
  releaseKeptBuffers();
  std::vector<gpu::Array<char>> blocks;
  for (std::size_t bytes = gpuInfo().memoryBytes; bytes >= 512;) {
    if (!refusalOf([&] { blocks.emplace_back().reserve(bytes); }).empty()) bytes /= 2;
  }
  return blocks;
}

class GpuFault : public testing::Test {
protected:
  void SetUp() override {
    if (!gpuInfo().usable()) GTEST_SKIP() << "the GPU was skipped: " << gpuInfo().unavailable;
  }

  /// `answered` gives a report with cuda as side A and cpu as side B.
  template <class Answered>
  static void expectRefusalAndThenRecovery(const Answered& answered) {
    {
      const auto held = fillCard();
      const auto report = answered();
      EXPECT_THAT(report.sides[0].refusal, isAboutMemory());
      EXPECT_EQ(report.run(0), nullptr);
      EXPECT_NE(report.run(1), nullptr);
    }
    EXPECT_EQ(answered().sides[0].refusal, "");
  }

  /// `before` is what starts the program.
  static void expectCliToExplainAndCarryOn(std::vector<std::string> before,
                                           const testing::Matcher<std::string>& explains) {
    before.insert(before.end(),
                  {builtProgram("voxelscope-cli"), "normals", "--input=sample:room?points=500", "--json"});
    EXPECT_EQ(nlohmann::json::parse(runProgram(before).out).at("runs").at(0).at("backend"), "cpu");
    before.emplace_back("--backend=cuda");
    const Finished asked = runProgram(before);
    EXPECT_EQ(asked.exitCode, 1);
    EXPECT_THAT(asked.err, explains);
  }
};

TEST_F(GpuFault, AFullCardCostsNormalsOneSideUntilThereIsRoom) {
  // The cloud is opened while the card is full, when pinning can fail too.
  const NormalsSettings settings{0.05, 0.15};
  NormalsEvaluator evaluator(normalsBackends(), 2);
  NormalsReport last;
  expectRefusalAndThenRecovery([&] {
    const CloudPtr cloud =
        last.input.cloud ? last.input.cloud : openCloud({"sample:room"}, {fastestHostMemory(), {}});
    last = NormalsReport::blank(describeMachine(gpuInfo()), {cloud, surveyCloud(*cloud)},
                                {sideOf("cuda", settings), sideOf("cpu", settings)});
    evaluator.answer(last, kOnce, {});
    return last;
  });
  ASSERT_NE(last.run(0), nullptr);
  EXPECT_TRUE(sameBits(*last.run(0)->result, *last.run(1)->result));
}

TEST_F(GpuFault, ANearlyFullCardComputesNormalsInTiles) {
  const CloudPtr city = openCloud({"sample:city?points=3000000"});
  gpu::Array<char> spared;
  spared.reserve(200'000'000);
  const auto held = fillCard();
  spared = {};
  const NormalsResultPtr result = normalsOf("cuda", city, {0.1, 0.3});
  EXPECT_GT(result->tiles.size(), 1);
  EXPECT_TRUE(sameBits(*result, *normalsOf("cpu", city, {0.1, 0.3})));
}

TEST_F(GpuFault, AFullCardCostsBevOneSideUntilThereIsRoom) {
  const BevInput input{randomRig(3, 2)};
  BevRequest request = suggestRequest(*input.rig, BevMethod::Lidar);
  request.sides = {"cuda", "cpu"};
  expectRefusalAndThenRecovery([&] {
    BevReport report = BevReport::blank(describeMachine(gpuInfo()), input, request, {});
    BevEvaluator(bevBackends(), 1).answer(report, kOnce);
    return report;
  });
}

TEST_F(GpuFault, AFullCardCostsASparseNetOneSideUntilThereIsRoom) {
  const SparseInputPtr input = openFrames({"sample:room?points=5000"});
  SparseRequest request = suggestRequest(*input);
  request.net = {{usualLayer(LayerType::Submanifold, 3)}};
  request.sides = {"cuda", "cpu"};
  expectRefusalAndThenRecovery([&] {
    SparseReport report = SparseReport::blank(describeMachine(gpuInfo()), input, request, {});
    SparseEvaluator(sparseBackends(), 1).answer(report, kOnce);
    return report;
  });
}

TEST_F(GpuFault, AFullCardCostsAnImageOneSideUntilThereIsRoom) {
  expectRefusalAndThenRecovery([] {
    ImageReport report =
        ImageReport::blank({}, openImageInput("sample:chart?size=vga"), {{}, {"cuda", "cpu"}});
    ImageEvaluator(imageBackends(), 1).answer(report, kOnce);
    return report;
  });
}

TEST_F(GpuFault, ACardThatCannotRunAllBlocksAtOnceUsesSeparateLaunches) {
  const CloudPtr cloud = cloudOf(mixedScene(30'000, 2));
  const auto runner = gpu::prepareRunner(cloud, gpu::makeTunedPipeline(gpu::kUsualBitmapBytes, 10'000));
  for (const double voxel : {0.05, 0.04}) {
    runner->run({voxel, 0.15}, {});
    EXPECT_THAT(runner->gpuPasses()->route(), testing::StartsWith("sort by cell"));
    EXPECT_TRUE(sameBits(*runner->result({}), *normalsOf("cpu", cloud, {voxel, 0.15})));
  }
}

/// It ends its process, with 0 if all went as it should.
[[noreturn]] void loseTheGpuAndCarryOn() {
  const Points points = mixedScene(5000, 1);
  NormalsEstimator estimator(normalsBackends().require("cuda"));
  const NormalsResultPtr before = estimator.compute(points, {});

  // Points that lie a gigabyte apart are read far outside their buffer.
  const auto onDevice = copyToGpu(std::as_bytes(std::span(points)));
  const DevicePoints astray{static_cast<const float*>(onDevice.get()), points.size(), std::size_t{1} << 30U};
  EXPECT_THROW(NormalsEstimator(normalsBackends().require("cuda")).computeOnDevice(astray, {}), GpuLost);

  const NormalsResultPtr after = estimator.compute(points, {});
  EXPECT_THAT(after->notes, testing::ElementsAre(HasSubstr("the GPU was lost")));
  EXPECT_EQ(estimator.backend().name, "cpu");
  EXPECT_THAT(estimator.compute(points, {})->notes, testing::IsEmpty());
  EXPECT_TRUE(sameBits(*before, *after));
  EXPECT_EQ(normalsBackends().fastest().name, "cpu");
  EXPECT_EQ(sparseBackends().fastest().name, "cpu");
  EXPECT_EQ(openCloud({"sample:room?points=500"}, {fastestHostMemory(), {}})->points.size(), 500);
  std::exit(testing::Test::HasFailure() ? 1 : 0);
}

TEST_F(GpuFault, AfterAStickyErrorResultsSurviveAndTheCpuCarriesOn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(loseTheGpuAndCarryOn(), testing::ExitedWithCode(0), "^$");
}

TEST_F(GpuFault, AProgramThatStartsOnAFullCardSaysSoAndUsesTheCpu) {
  const auto held = fillCard();
  expectCliToExplainAndCarryOn({}, isAboutMemory());
}

TEST_F(GpuFault, ACardWithNoCodeIsNamedWithTheRemedyAndTheCpuCarriesOn) {
  // The driver must then ignore the machine code, and may not compile the PTX.
  expectCliToExplainAndCarryOn(
      {"env", "CUDA_FORCE_PTX_JIT=1", "CUDA_DISABLE_PTX_JIT=1", "CUDA_CACHE_DISABLE=1"},
      AllOf(HasSubstr("no code for " + gpuInfo().name), HasSubstr("CMAKE_CUDA_ARCHITECTURES=")));
}

}  // namespace
}  // namespace voxelscope::test
