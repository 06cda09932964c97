// Nets that branch, and the backward pass. tests/python holds the reference against PyTorch.

#include "core/base/random.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/traits.hpp"
#include "kernels/sparse_backends.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"
#include "tests/support/sparse.hpp"

#include <fmt/core.h>

#include <numeric>

namespace voxelscope::test {
namespace {

using enum LayerType;
using testing::HasSubstr;

/// A file's name is its length. The values are above 0, so that they can be variances.
TensorPtr vectorNamed(const std::string& name) {
  Tensor values = *randomTensor({std::stoul(name)}, name.size());
  for (float& value : values.values) value = 0.5F + std::abs(value) / 2;
  return std::make_shared<const Tensor>(values);
}

/// Any layer may read any before it. With no `corners` the net is linear.
SparseJob randomGraph(std::uint64_t seed, bool corners, std::size_t layers = 12) {
  Random random(seed);
  const SparseTensorPtr input =
      randomSparseTensor({1 + static_cast<int>(seed % 2), {13, 12, 9}},
                         std::array{0.03, 0.3}.at(seed / 2 % 2), std::array{3, 16, 40}.at(seed % 3), seed);
  SparseNet net{{}, seed};
  SparseJob job{input};
  while (net.layers.size() < layers) {
    const auto type = static_cast<LayerType>(random.below(kLayerTypeKeys.size()));
    if (!corners && (type == Relu || type == MaxPool)) continue;
    NetLayer layer = usualLayer(type, std::array{1, 5, 16, 32, 64, 80}.at(random.below(6)));
    const std::size_t from = random.chance(0.8F) ? net.layers.size() : random.below(net.layers.size() + 1);
    layer.from = from == 0 ? "input" : std::to_string(from);
    layer.other = namesOther(type) ? std::to_string(1 + random.below(net.layers.size() + 1)) : "";
    if (hasWeights(type) && random.chance(0.5F)) layer.bias = std::to_string(layer.outChannels);
    const std::string channels = std::to_string(job.channelsOf(from));
    if (type == BatchNorm)
      std::tie(layer.gamma, layer.beta, layer.mean, layer.variance) =
          std::tuple(channels, channels + "b", channels + "mm", channels + "vvv");
    net.layers.push_back(layer);
    if (!refusalOf([&] { job = planJob(input, net, vectorNamed); }).empty()) net.layers.pop_back();
  }
  return job;
}

/// The length of the difference, over the truth's.
double errorOf(const TensorPtr& ours, const TensorPtr& truth) {
  if (!ours || !truth || ours->shape != truth->shape) return ours == truth ? 0 : INFINITY;
  double gaps = 0;
  double squares = 1e-12;
  for (std::size_t i = 0; i < truth->values.size(); ++i) {
    gaps += std::pow(ours->values[i] - truth->values[i], 2);
    squares += std::pow(truth->values[i], 2);
  }
  return std::sqrt(gaps / squares);
}

Gradients gradientsOf(const std::string& backend, const SparseJob& job, const Tensor& seed) {
  return sparseBackends().require(backend).prepare(job, 2)->gradients(seed, {});
}

TensorPtr seedFor(const SparseJob& job) {
  return randomTensor(outputsOf("cpu", job).back()->features->shape, 7);
}

class EveryGraphBackend : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override {
    if (!backend().available()) GTEST_SKIP() << GetParam() << " was skipped: " << backend().unavailable();
  }

  static const SparseBackend& backend() { return *sparseBackends().find(GetParam()); }

  static void expectGradients(const SparseJob& job, double most) {
    const TensorPtr seed = seedFor(job);
    const Gradients truth = gradientsOf("reference", job, *seed);
    const auto runner = backend().prepare(job, 2);
    const Gradients first = runner->gradients(*seed, {});
    runner->run({});
    runner->trainingStages(*seed, {});
    const Gradients again = runner->gradients(*seed, {});
    for (std::size_t i = 0; i < job.steps.size(); ++i) {
      SCOPED_TRACE(job.nameOf(i + 1));
      EXPECT_LE(errorOf(first.ofValues[i], truth.ofValues[i]), most);
      EXPECT_EQ(errorOf(first.ofValues[i], again.ofValues[i]), 0);
      for (std::size_t part = 0; part < 2; ++part) {
        // A bias's gradient is one sum of terms of both signs, which may nearly cancel.
        EXPECT_LE(errorOf(first.ofSteps[i].at(part), truth.ofSteps[i].at(part)), 10 * most);
        EXPECT_EQ(errorOf(first.ofSteps[i].at(part), again.ofSteps[i].at(part)), 0);
      }
    }
  }
};

TEST_P(EveryGraphBackend, MatchesTheReferenceWithAndWithoutFolding) {
  const double most = backend().rounds() ? 5e-3 : 1e-5;
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    const SparseJob job = randomGraph(seed, true);
    const std::vector<SparseTensorPtr> truth = outputsOf("reference", job);
    const auto runner = backend().prepare(job, 2);
    const std::vector<SparseTensorPtr> outputs = runner->outputs({});
    for (std::size_t i = 0; i < truth.size(); ++i) {
      ASSERT_TRUE(*outputs[i]->sites == *truth[i]->sites) << job.nameOf(i + 1);
      EXPECT_LE(errorOf(outputs[i]->features, truth[i]->features), most) << job.nameOf(i + 1);
    }
    runner->run({});
    EXPECT_LE(errorOf(runner->result()->features, truth.back()->features), most);
  }
}

TEST_P(EveryGraphBackend, GivesTheReferencesGradientsAndTheSameBitsEachTime) {
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const bool corners = seed >= 12;
    // In float16, values cross a ReLU's corner and tie in a pool.
    expectGradients(randomGraph(seed, corners), backend().rounds() ? (corners ? 0.2 : 3e-3) : 2e-5);
  }
}

TEST_P(EveryGraphBackend, SumsTheGradientsOfManyPairsAndOfNone) {
  const SparseNet net{{usualLayer(Submanifold, 32), usualLayer(BatchNorm), usualLayer(Convolution, 136)}};
  expectGradients(planJob(randomSparseTensor({1, {60, 40, 8}}, 0.5, 20, 1), net),
                  backend().rounds() ? 3e-3 : 2e-5);
  expectGradients(planJob(tensorOf({1, {8, 8, 8}}, {}, {}), net), 0);
}

INSTANTIATE_TEST_SUITE_P(Sparse, EveryGraphBackend, testing::Values("cpu", "cuda", "cuda-fp16", "cuda-tf32"),
                         backendTestName);

// Wide layers on many sites take other tiles than the small nets above do.
TEST_P(EveryGraphBackend, MatchesCpuForWideLayersOnManySites) {
  if (!backend().onGpu()) GTEST_SKIP() << "cpu is what the others are held against";
  const SparseNet net{
      {usualLayer(Submanifold, 256), usualLayer(Submanifold, 384), usualLayer(Convolution, 192)}};
  const SparseJob job = planJob(randomSparseTensor({1, {100, 100, 10}}, 0.2, 24, 1), net);
  EXPECT_LE(errorOf(outputsOf(GetParam(), job).back()->features, outputsOf("cpu", job).back()->features),
            backend().rounds() ? 2e-3 : 1e-5);
}

TEST(SparseGradients, MatchFiniteDifferences) {
  const auto dot = [](const Tensor& a, const Tensor& b) {
    return std::inner_product(a.values.begin(), a.values.end(), b.values.begin(), 0.0);
  };
  int checked = 0;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    // With no corners the loss is linear in each tensor. With them, even a short step crosses a few.
    const bool corners = seed < 20;
    const float length = corners ? 2e-4F : 0.25F;
    SparseJob job = randomGraph(seed, corners, 6);
    const TensorPtr dy = seedFor(job);
    const Gradients found = gradientsOf("reference", job, *dy);
    const auto input = std::make_shared<SparseTensor>(*job.input);
    job.input = input;
    const auto check = [&](TensorPtr& varied, const TensorPtr& gradient) {
      if (!varied || !gradient) return;
      const TensorPtr given = varied;
      const TensorPtr direction = randomTensor(given->shape, 5);
      const auto lossAt = [&](float step) {
        Tensor moved = *given;
        for (std::size_t i = 0; i < moved.values.size(); ++i) moved.values[i] += step * direction->values[i];
        varied = std::make_shared<const Tensor>(moved);
        return dot(*outputsOf("reference", job).back()->features, *dy);
      };
      EXPECT_NEAR((lossAt(length) - lossAt(-length)) / (2 * length), dot(*gradient, *direction),
                  (corners ? 0.1 : 1e-4) * (std::sqrt(dot(*gradient, *gradient)) + 1))
          << seed;
      varied = given;
      ++checked;
    };
    check(input->features, found.ofValues[0]);
    for (std::size_t i = 0; i < job.steps.size(); ++i) {
      SparseStep& step = job.steps[i];
      check(step.norm ? step.norm->gamma : step.weights, found.ofSteps[i][0]);
      check(step.norm ? step.norm->beta : step.bias, found.ofSteps[i][1]);
    }
  }
  EXPECT_GT(checked, 60);
}

TEST(SparseGradients, CountWhatFloat16WouldLose) {
  SparseJob job = planJob(
      tensorOf({1, {4, 1, 1}}, {{0, 0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0, 2}, {0, 0, 0, 3}}, {1, 1, 1, 1}),
      {{usualLayer(Relu)}});
  job.backward = {std::make_shared<const Tensor>(Tensor{{4, 1}, {0, 1e-9F, 1e-8F, 9000}}), "", 8};
  const BackwardRun run =
      runBackward(*sparseBackends().require("cpu").prepare(job, 1), job, *outputsOf("cpu", job)[0], {});
  EXPECT_THAT((std::array{run.range().nonZero, run.range().underflows, run.range().overflows}),
              testing::ElementsAre(3, 1, 1));
  EXPECT_EQ(run.largestScale(), 4);
}

SparseJob jobOf(const std::string& layers) {
  std::vector<std::string> warnings;
  return planJob(randomSparseTensor({1, {9, 9, 9}}, 0.1, 4, 1),
                 openNet("{\"layers\": [" + layers + "]}", warnings));
}

TEST(SparseGraph, FoldsOnlyWhatNothingElseReads) {
  const std::string chain = R"({"type": "subm"}, {"type": "batchnorm"}, {"type": "relu"})";
  EXPECT_EQ(scheduleOf(jobOf(chain), Watched::Result).size(), 1);
  EXPECT_EQ(scheduleOf(jobOf(chain), Watched::EveryLayer).size(), 3);
  EXPECT_EQ(scheduleOf(jobOf(chain + R"(, {"type": "add", "with": 2})"), Watched::Result).size(), 3);
}

TEST(SparseGraph, NamesTheLayerThatIsWrong) {
  const std::string start =
      R"({"type": "subm", "name": "a", "out_channels": 6}, {"type": "conv", "name": "b"}, )";
  for (const auto& [layer, cause] :
       {std::pair(R"({"type": "relu", "from": "c"})", "no layer has that name"),
        {R"({"type": "relu", "name": "c", "from": "c"})", "does not come before it"},
        {R"({"type": "relu", "name": "a"})", "layer 1 goes by the same name"},
        {R"({"type": "add"})", "it needs \"with\""},
        {R"({"type": "add", "with": "a"})", "does not have the sites of layer 1 (subm a)"},
        {R"({"type": "add", "from": "a", "with": "input"})", "4 channels of the input"},
        {R"({"type": "inverse", "of": "a"})", "neither a conv nor a maxpool"},
        {R"({"type": "inverse", "of": "b", "from": "a"})", "does not have the sites of layer 2"},
        {R"({"type": "reduce", "out_channels": 4})", "cannot be summed into 4"}}) {
    const std::string layers = start + layer;
    EXPECT_THAT(refusalOf([&] { jobOf(layers); }), testing::AllOf(HasSubstr("layer 3 ("), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace voxelscope::test
