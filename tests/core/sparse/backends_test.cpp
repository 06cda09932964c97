// One suite for every sparse backend.

#include "core/base/random.hpp"
#include "core/io/open_cloud.hpp"
#include "core/sparse/traits.hpp"
#include "core/sparse/voxel_grid.hpp"
#include "kernels/sparse_backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"
#include "tests/support/sparse.hpp"

#include <fmt/core.h>

namespace voxelscope::test {
namespace {

using enum LayerType;
using testing::ElementsAre;

class EverySparseBackend : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    if (!backend().available()) GTEST_SKIP() << GetParam() << " was skipped: " << backend().unavailable();
  }

  static const SparseBackend& backend() {
    return *std::ranges::find(sparseBackends(), GetParam(), &SparseBackend::name);
  }

  static void expectDenseResult(const SparseJob& job, const SparseNet& net) {
    const std::vector<SparseTensorPtr> truth = maskedDense(job, net);
    const std::vector<SparseTensorPtr> outputs = outputsOf(GetParam(), job);
    for (std::size_t i = 0; i < truth.size(); ++i) {
      SCOPED_TRACE(fmt::format("layer {}: {}", i + 1, layerText(net.layers[i])));
      ASSERT_EQ(outputs[i]->space, truth[i]->space);
      // Rows keep the input's order until a layer changes the sites, and are sorted from then on.
      ASSERT_TRUE(*outputs[i]->sites == *(job.steps[i].outLevel == 0 ? job.input : truth[i])->sites);
      const SparseDifference difference = compareTensors(*outputs[i], *truth[i]);
      EXPECT_EQ(difference.nonFiniteMismatches, 0);
      EXPECT_LE(difference.relative, backend().rounds() ? 5e-3 : 1e-4);
    }
  }
};

SparseTensorPtr shuffled(const SparseTensor& tensor, Random& random) {
  auto sites = std::make_shared<Buffer<Site>>(*tensor.sites);
  for (std::size_t i = sites->size(); i > 1; --i) std::swap((*sites)[i - 1], (*sites)[random.below(i)]);
  return makeSparseTensor(tensor.space, sites, *tensor.features);
}

NetLayer randomLayer(Random& random) {
  const auto upTo = [&](int most) { return 1 + static_cast<int>(random.below(most)); };
  const std::array types{Submanifold, Submanifold, Convolution, MaxPool, Relu};
  NetLayer layer{types.at(random.below(types.size()))};
  if (layer.type == Relu) return layer;
  for (int axis = 0; axis < 3; ++axis) {
    layer.window.kernel[axis] =
        layer.type == Submanifold ? std::array{1, 3, 3, 5}.at(random.below(4)) : upTo(3);
    layer.window.stride[axis] = upTo(3);
    layer.window.dilation[axis] = random.chance(0.25F) ? 2 : 1;
    layer.window.padding[axis] = upTo(3) - 1;
  }
  if (hasWeights(layer.type)) {
    layer.outChannels = std::array{1, 5, 16, 24, 32, 64, 70}.at(random.below(7));
    if (random.chance(0.5F)) layer.bias = std::to_string(layer.outChannels);
  }
  return layer;
}

TEST_P(EverySparseBackend, MatchesTheMaskedDenseResultOnRandomNets) {
  const TensorSource biases = [](const std::string& size) { return randomTensor({std::stoul(size)}, 3); };
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const SiteSpace space{1 + static_cast<int>(seed % 3), {17 - static_cast<int>(seed % 5), 12, 7}};
    const SparseTensorPtr input =
        shuffled(*randomSparseTensor(space, std::array{0.01, 0.1, 0.4}.at(seed / 3 % 3),
                                     std::array{3, 16, 20, 65}.at(seed % 4), seed),
                 random);
    SparseNet net{{}, seed};
    while (net.layers.size() < 4) {
      net.layers.push_back(randomLayer(random));
      if (!refusalOf([&] { planJob(input, net, biases); }).empty()) net.layers.pop_back();
    }
    expectDenseResult(planJob(input, net, biases), net);
  }
}

TEST_P(EverySparseBackend, MatchesItForABackboneOnACropOfTheKittiScan) {
  REQUIRE_DATA(kKittiScan);
  const Voxelised crop =
      voxelise({openCloud({dataPath(kKittiScan)})}, {{0.1, 0.1, 0.2}, {{2, -8, -3}, {14.8, 4.8, 2}}});
  ASSERT_GT(crop.tensor->size(), 3000);
  const SparseNet& net = std::ranges::find(netPresets(), "second", &NetPreset::key)->net;
  expectDenseResult(planJob(crop.tensor, net), net);
}

TEST_P(EverySparseBackend, CorrelatesWithoutFlippingAndPoolsFromZero) {
  const SparseTensorPtr input =
      tensorOf({2, {5, 1, 1}}, {{0, 0, 0, 2}, {0, 0, 0, 1}, {1, 0, 0, 3}}, {2, 1, -4});
  const TensorSource taps = [](const std::string&) {
    return std::make_shared<Tensor>(Tensor{{1, 1, 1, 3, 1}, {100, 10, 1}});
  };
  const auto values = [&](const NetLayer& layer) {
    return outputsOf(GetParam(), planJob(input, {{layer}}, taps))[0]->features->values;
  };
  EXPECT_THAT(values({Submanifold, {{3, 1, 1}}, 1, "taps"}), ElementsAre(120, 12, -40));
  EXPECT_THAT(values({Convolution, {{3, 1, 1}}, 1, "taps"}), ElementsAre(12, 120, 200, -4, -40));
  EXPECT_THAT(values({MaxPool, {{2, 1, 1}, {2, 1, 1}}}), ElementsAre(1, 2, 0));
}

TEST_P(EverySparseBackend, AnEmptyInputOrLayerGivesAnEmptyResult) {
  const SparseNet net{{usualLayer(Submanifold, 4),
                       {Convolution, {{1, 1, 1}, {2, 2, 2}}, 7},
                       usualLayer(Relu),
                       usualLayer(MaxPool),
                       usualLayer(Submanifold)}};
  for (const auto& input :
       {tensorOf({1, {8, 8, 8}}, {}, {}), tensorOf({1, {8, 8, 8}}, {{0, 1, 1, 1}}, {1})}) {
    SparseHarness harness(backend(), 1);
    SparseRun run = harness.compute(planJob(input, net));
    harness.time(run, {.warmup = 0, .iterations = 1});
    EXPECT_THAT(run.outputs.back()->features->shape, ElementsAre(0, 7));
  }
}

TEST_P(EverySparseBackend, TakesAGridBeyond32BitsOrSaysWhatDenseWouldNeed) {
  constexpr int kFar = 999'998;
  const SparseJob job =
      planJob(tensorOf({2, {kFar + 2, kFar + 2, kFar + 2}},
                       {{1, kFar, kFar, kFar + 1}, {1, kFar, kFar, kFar}, {0, 0, 0, 0}}, {1, 2, 3}),
              {{usualLayer(MaxPool)}});
  if (backend().dense()) {
    EXPECT_THAT(messageOf<Declined>([&] { outputsOf(GetParam(), job); }), testing::HasSubstr("GB of memory"));
    return;
  }
  const SparseTensorPtr output = outputsOf(GetParam(), job)[0];
  EXPECT_THAT(*output->sites, ElementsAre(Site{}, Site{1, kFar / 2, kFar / 2, kFar / 2}));
  EXPECT_THAT(output->features->values, ElementsAre(3, 2));
}

TEST_P(EverySparseBackend, TimesEachLayerAndGivesTheSameBitsAfterwards) {
  const SparseNet net{{usualLayer(Submanifold, 64), usualLayer(Relu), usualLayer(Submanifold),
                       usualLayer(Convolution, 8), usualLayer(Submanifold)}};
  const SparseJob job = planJob(randomSparseTensor({1, {20, 15, 6}}, 0.2, 4, 1), net);
  SparseHarness harness(backend(), 2);
  SparseRun run = harness.compute(job);
  harness.time(run, {.warmup = 0, .iterations = 2});
  std::vector<bool> built;
  for (const LayerTimes& times : run.layerTimes) {
    built.push_back(times.book.has_value());
    // The ReLU may be folded into the layer before it.
    if (built.size() != 2) {
      EXPECT_EQ(times.compute.count, 2);
    }
  }
  EXPECT_THAT(built, ElementsAre(true, false, false, true, true));

  const auto runner = backend().prepare(job, 1);
  runner->outputs({});
  runner->run({});
  EXPECT_EQ(runner->outputs({}).back()->features->values, run.outputs.back()->features->values);
}

TEST_P(EverySparseBackend, TakesNewFramesForOneNetAndLeavesEarlierResultsAlone) {
  SparseNet net{{usualLayer(Submanifold, 16), usualLayer(Convolution, 8), usualLayer(MaxPool)}};
  const auto jobOf = [&](double occupancy) {
    return planJob(randomSparseTensor({1, {20, 15, 6}}, occupancy, 4, 1), net);
  };
  const auto runner = backend().prepare(jobOf(0.1), 2);
  std::vector<std::pair<double, SparseTensorPtr>> kept;
  for (const double occupancy : {0.1, 0.4, 0.0, 0.01, 0.6}) {
    ASSERT_TRUE(runner->take(jobOf(occupancy)));
    runner->run({});
    kept.emplace_back(occupancy, runner->result());
  }
  for (const auto& [occupancy, result] : kept) {
    const SparseTensorPtr fresh = outputsOf(GetParam(), jobOf(occupancy)).back();
    EXPECT_EQ(*result->sites, *fresh->sites) << occupancy;
    EXPECT_EQ(result->features->values, fresh->features->values) << occupancy;
  }
  ++net.seed;
  EXPECT_FALSE(runner->take(jobOf(0.1)));
}

INSTANTIATE_TEST_SUITE_P(Sparse, EverySparseBackend,
                         testing::Values("reference", "cpu", "cpu-dense", "cuda", "cuda-fp16", "cuda-tf32",
                                         "cuda-basic", "cuda-dense", "cuda-dense-fp16"),
                         backendTestName);

}  // namespace
}  // namespace voxelscope::test
