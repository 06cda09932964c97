// Voxelising, nets, and what follows from a layer's sites.

#include "core/io/npy.hpp"
#include "core/io/open_cloud.hpp"
#include "core/sparse/collapse.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/request.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"
#include "tests/support/sparse.hpp"

#include <fmt/core.h>

namespace voxelscope::test {
namespace {

using enum LayerType;
using testing::ElementsAre;
using testing::HasSubstr;

class SparseInputs : public testing::Test {
protected:
  CloudPtr csv(const std::string& rows) const {
    return openCloud({m_scratch.write("cloud.csv", "x,y,z,intensity\n" + rows)});
  }

  std::string refusalOfNet(const std::string& layers) {
    return refusalOf([&] {
      const SparseNet net =
          openNet(m_scratch.write("net.json", "{\"layers\": [" + layers + "]}"), m_warnings);
      planJob(m_input, net,
              [&](const std::string& path) { return std::make_shared<Tensor>(readNpy(path, m_warnings)); });
    });
  }

  Scratch m_scratch;
  std::vector<std::string> m_warnings;
  SparseTensorPtr m_input = randomSparseTensor({1, {9, 8, 4}}, 0.2, 2, 1);
};

TEST_F(SparseInputs, VoxelisingKeepsNegativeCoordinatesAndAccountsForEveryPoint) {
  const Voxelised voxels =
      voxelise({csv("-1.75,-0.5,0,1\n-1.25,-0.5,1,3\n2,0,0,9\nnan,0,0,9\n-2,0.5,-2,5\n"), csv("1.5,0,0,7\n")},
               {{1, 0.5, 2}, {{-2, -1, -2}, {2, 1, 2}}});
  EXPECT_EQ(voxels.tensor->space, (SiteSpace{2, {4, 4, 2}}));
  EXPECT_THAT(*voxels.tensor->sites, ElementsAre(Site{0, 0, 3, 0}, Site{0, 1, 1, 0}, Site{1, 1, 2, 3}));
  EXPECT_THAT(voxels.tensor->features->values, ElementsAre(-2, 0.5, -2, 5, -1.5, -0.5, 0.5, 2, 1.5, 0, 0, 7));
  EXPECT_EQ(std::tuple(voxels.used, voxels.outOfRange, voxels.nonFinite), std::tuple(4, 1, 1));
}

TEST_F(SparseInputs, AnArrayKeepsEveryColumnAsAChannel) {
  for (const Tensor& array : {Tensor{{1, 4}, {1, 2, 3, 0.5}}, Tensor{{1, 5}, {1, 2, 3, 0.5, 7}}}) {
    saveNpy(array, m_scratch.path("a.npy"));
    const Voxelised voxels =
        voxelise({openCloud({m_scratch.path("a.npy")})}, {{1, 1, 1}, {{0, 0, 0}, {4, 4, 4}}});
    EXPECT_EQ(voxels.tensor->features->values, array.values);
  }
}

TEST_F(SparseInputs, TheSuggestedRangeHoldsAllButAFarOutlier) {
  std::string rows = "1e9,4000000,0,0\n";
  for (int i = 0; i < 900; ++i)
    rows += fmt::format("{},{},100,1\n", 500000 + i % 30 * 0.1, 4000000 + (i - i % 30) / 300.0);
  const CloudPtr cloud = csv(rows);
  const Vec3d voxel{0.1, 0.1, 0.1};
  const VoxelGrid grid{voxel, suggestRange({cloud}, voxel)};
  const Voxelised voxels = voxelise({cloud}, grid);
  EXPECT_EQ(std::pair(voxels.used, voxels.outOfRange), (std::pair<std::size_t, std::size_t>(900, 1)));
  EXPECT_LT(length(Placement::of(grid).centreOf(voxels.tensor->sites->front()) - Vec3d{500000, 4000000, 100}),
            0.1);
}

TEST(SparseFacts, StrideTwoGrowsTheKittiScanAtFirst) {
  REQUIRE_DATA(kKittiScan);
  const CloudPtr scan = openCloud({dataPath(kKittiScan)});
  const Vec3d voxel{0.1, 0.1, 0.2};
  const SparseJob job = planJob(voxelise({scan}, {voxel, suggestRange({scan}, voxel)}).tensor,
                                {{usualLayer(Convolution), usualLayer(Convolution)}});
  const std::vector<LayerFacts> facts = factsOf(job, outputsOf("cpu", job));
  EXPECT_TRUE(facts[0].grows);
  EXPECT_FALSE(facts[1].grows);
}

TEST(SparseFacts, CountPairsAndNewSitesAndPlaceThem) {
  const SparseJob job =
      planJob(tensorOf({1, {8, 8, 8}}, {{0, 3, 3, 3}, {0, 3, 3, 4}}, {1, 2}),
              {{usualLayer(Submanifold, 5), usualLayer(Convolution, 2), usualLayer(MaxPool)}});
  const std::vector<LayerFacts> facts = factsOf(job, outputsOf("reference", job));
  EXPECT_EQ(std::tuple(facts[0].pairs, facts[0].multiplyAdds, job.steps[0].denseMultiplyAdds()),
            std::tuple(4, 20, 512 * 27 * 5));
  // An odd index reaches two outputs along its axis, and an even one reaches one.
  EXPECT_EQ(std::tuple(facts[1].sites, facts[1].pairs, facts[1].newSites), std::tuple(8, 12, 6));
  EXPECT_EQ(facts[2].newSites, 0);
  const SparseJob dilated = planJob(randomSparseTensor({1, {6, 6, 6}}, 1, 1, 1),
                                    {{{Convolution, {.kernel = {2, 2, 2}, .dilation = {2, 2, 2}}}}});
  EXPECT_EQ(factsOf(dilated, outputsOf("cpu", dilated))[0].newSites, 0);
  const Placement input{{0.5, 0.5, 0.5}, {1, 1, 1}};
  EXPECT_EQ(input.after(job.steps[0].window).centreOf({0, 0, 0, 3}).x, 3.5);
  EXPECT_EQ(input.after(job.steps[1].window).centreOf({0, 0, 0, 3}).x, 6.5);
  EXPECT_EQ(input.after({{3, 3, 3}, {2, 2, 2}}).centreOf({0, 0, 0, 3}).x, 7.5);
  EXPECT_EQ(input.after(job.steps[2].window).centreOf({0, 0, 0, 3}).x, 7);
}

TEST(SparseFacts, OnlySubmanifoldLayersOnTheSameSitesAndWindowShareABook) {
  NetLayer dilated = usualLayer(Submanifold);
  dilated.window.dilation.x = 2;
  const NetLayer plain = usualLayer(Submanifold);
  const NetLayer spreading{Convolution, plain.effectiveWindow()};
  std::vector<std::size_t> books;
  for (const SparseStep& step :
       planJob(tensorOf({1, {8, 8, 8}}, {}, {}), {{plain, dilated, plain, spreading, plain, plain}}).steps)
    books.push_back(step.book);
  EXPECT_THAT(books, ElementsAre(0, 1, 0, 3, 4, 4));
}

TEST(SparseFacts, CollapsingTakesEachColumnsMaximumOnTheRightAxes) {
  const SparseTensorPtr tensor =
      tensorOf({2, {4, 2, 3}}, {{0, 0, 1, 3}, {0, 2, 1, 3}, {1, 0, 0, 0}}, {-5, -2, 9});
  const BevMap map = collapseHeight(*tensor, {{-0.75, 10.5, 0}, {0.5, 1, 1}}, 0, 1e6);
  EXPECT_THAT(map.features.shape, ElementsAre(1, 4, 4));
  EXPECT_EQ(map.filledCells(), 2);
  EXPECT_THAT(heightMaximum(*tensor).values, ElementsAre(0, 0, 0, 0, 0, 0, 0, -2, 9, 0, 0, 0, 0, 0, 0, 0));
  EXPECT_EQ(map.features.values.at(map.grid.cellOf({0.75, 11.9, 0})), -2);
  EXPECT_THAT(collapseHeight(*tensor, {{}, {0.5, 1, 1}}, 1, 4).features.values, ElementsAre(9, 0, 0, 0));
}

TEST_F(SparseInputs, ANetThatCannotBeSavedWholeLeavesTheOldWeights) {
  SparseNet net{{usualLayer(Submanifold, 2), usualLayer(Submanifold, 2)}};
  saveNet(net, planJob(m_input, net), m_scratch.path("n.json"));
  const std::string first = readFile(m_scratch.path("n-1-weights.npy"));
  std::filesystem::remove(m_scratch.path("n-2-weights.npy"));
  std::filesystem::create_directory(m_scratch.path("n-2-weights.npy"));
  ++net.seed;
  EXPECT_THAT(messageOf<Error>([&] { saveNet(net, planJob(m_input, net), m_scratch.path("n.json")); }),
              HasSubstr("n-2-weights.npy: cannot write it"));
  EXPECT_EQ(readFile(m_scratch.path("n-1-weights.npy")), first);
}

TEST_F(SparseInputs, RefusesToSeedMoreWeightsThanAnyNetHas) {
  EXPECT_THAT(messageOf<Error>([&] {
                planJob(m_input, {{usualLayer(Submanifold, 4096), usualLayer(Submanifold, 4096)}});
              }),
              HasSubstr("layer 2 (subm): it brings the net to 453,206,016 seeded weights"));
}

TEST_F(SparseInputs, ANetFileHasSpconvsDefaultsAndComesBackWithItsWeights) {
  const SparseNet net = openNet(
      R"({"layers": [{"type": "conv", "kernel": [1, 2, 3], "out_channels": 3, "strides": 2}, {"type": "maxpool", "kernel": 3}]})",
      m_warnings);
  EXPECT_EQ(net.layers[0].window, (KernelWindow{{3, 2, 1}}));
  EXPECT_EQ(net.layers[1].window, (KernelWindow{{3, 3, 3}, {3, 3, 3}}));
  EXPECT_THAT(m_warnings, ElementsAre(HasSubstr("layer 1 (conv) does not use")));
  EXPECT_EQ(openNet(netArgument(net), m_warnings), net);

  const SparseJob job = planJob(m_input, net);
  saveNet(net, job, m_scratch.path("saved.json"));
  const Tensor weights =
      readNpy(openNet(m_scratch.path("saved.json"), m_warnings).layers[0].weights, m_warnings);
  EXPECT_THAT(weights.shape, ElementsAre(3, 1, 2, 3, 2));
  EXPECT_EQ(weights.values, job.steps[0].weights->values);

  SparseNet longer = openNet(m_scratch.path("saved.json"), m_warnings);
  checkNetPath(longer, m_scratch.path("saved.json"));
  longer.layers.insert(longer.layers.begin(), usualLayer(Submanifold));
  EXPECT_THAT(messageOf<UsageError>([&] { checkNetPath(longer, m_scratch.path("saved.json")); }),
              HasSubstr("saved-1-weights.npy, which is in use"));
  EXPECT_EQ(planJob(m_input, {{usualLayer(Relu), net.layers[0]}}).steps[1].weights->values, weights.values);
}

TEST_F(SparseInputs, EveryMistakeInANetNamesItsLayer) {
  saveNpy(*randomTensor({3, 3, 3, 2, 4}, 1), m_scratch.path("old.npy"));
  for (const auto& [layer, cause] :
       {std::pair(R"({"type": "subm", "kernel": 2})", "must be odd"),
        {R"({"type": "deconv"})", "must be subm, conv, maxpool, relu,"},
        {"7", "must be subm"},
        {R"({"type": "conv", "stride": 0})", "its stride is 0"},
        {R"({"type": "conv", "kernel": [3, 3]})", "three as [z, y, x]"},
        {R"({"type": "conv", "kernel": 2.5})", "whole number"},
        {R"({"type": "conv", "kernel": 5})", "no size: along z"},
        {R"({"type": "conv", "kernel": 2, "weights": "old.npy"})", "old.npy: its shape is [3, 3, 3, 2, 4]"},
        {R"({"type": "conv", "bias": "old.npy"})", "the bias must be [2]"},
        {R"({"type": "conv", "weights": "gone.npy"})", "gone.npy: cannot open"}})
    EXPECT_THAT(refusalOfNet(R"({"type": "relu"}, )" + std::string(layer)),
                testing::AllOf(HasSubstr("layer 2"), HasSubstr(cause)));
  EXPECT_THAT(refusalOfNet(""), HasSubstr("net.json: a net has from 1"));
}

TEST(SparseCrossover, IsInterpolatedWhereDenseStaysAhead) {
  OccupancySweep sweep{.backend = "a", .rival = "b", .points = {{0.01, 0.25, 0.25, 1}, {1, 1.5, 0.5, 1}}};
  EXPECT_NEAR(sweep.crossover(true).value_or(0), 0.1, 1e-12);
  EXPECT_EQ(sweep.crossover(false), std::nullopt);
  EXPECT_EQ(
      sweep.verdict(),
      "a beats b below 10% occupancy with its rule book, and even on a full grid with the book reused.");
  sweep.points[0].book = 5;
  EXPECT_EQ(sweep.crossover(true), 0);
}

}  // namespace
}  // namespace voxelscope::test
