#include "core/normals/sweep/sweep.hpp"

#include "core/normals/sweep/scaling.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/ranks.hpp"

namespace voxelscope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr Repetition kOnce{.warmup = 0, .iterations = 1};

Sweep sweepOf(const Input& input, Measure measure, const std::string& backend = "cpu") {
  const NormalsSettings base = suggestSettings(input);
  Sweep sweep{{}, backend, measure, voxelsAround(base), reachesAround(base), {}};
  sweep.plan(base);
  runSweep(sweep, input, normalsBackends().require(backend), 2, kOnce, {});
  return sweep;
}

class HeldOutMeasure : public testing::TestWithParam<const char*> {};

TEST_P(HeldOutMeasure, RanksSettingsAsTheTruthDoes) {
  const Input input = openInput({GetParam()});
  const Sweep truth = sweepOf(input, Measure::Truth);
  const Sweep heldOut = sweepOf(input, Measure::HeldOut);
  std::vector<std::array<double, 2>> errors;
  for (const std::size_t i : contenders(heldOut))
    errors.push_back({heldOut.tiles[i].score.mean, truth.tiles[i].score.mean});
  ASSERT_GE(errors.size(), 10);
  const double correlation = rankCorrelation(errors);
  const double chosen = std::ranges::min(errors)[1];
  const double best = truth.tiles[paretoFront(truth).back()].score.mean;
  std::printf(
      "%s: %zu settings, rank correlation %.2f, true error %.2f at its best and %.2f at the true best\n",
      GetParam(), errors.size(), correlation, chosen, best);
  EXPECT_GT(correlation, 0.8);
  EXPECT_LT(chosen, 1.3 * best);
}

INSTANTIATE_TEST_SUITE_P(Samples, HeldOutMeasure,
                         testing::Values("sample:room?points=60000&seed=2",
                                         "sample:room?points=60000&noise=0.015&seed=2",
                                         "sample:street?points=60000&seed=2",
                                         "sample:city?points=60000&seed=2",
                                         "sample:shapes?points=60000&noise=0.002&seed=2"));

TEST(Sweep, MeasuresAKnownAngleAndLeavesOutPointsWithNoNormal) {
  const Input input = openInput({"sample:shapes?points=3000"});
  NormalsResult result = *normalsOf("cpu", input.cloud, {.voxel = 0.01, .keepsPoints = true});
  for (Voxel& voxel : result.voxels) {
    const auto point = static_cast<std::size_t>(std::ranges::find(input.cloud->points, voxel.centroid) -
                                                input.cloud->points.begin());
    const auto field = [&](const char* name) {
      return static_cast<float>((*input.cloud->field(name))[point]);
    };
    const Vec3f truth{field("normal_x"), field("normal_y"), field("normal_z")};
    voxel.normal = point % 4 == 0 ? Vec3f{NAN, NAN, NAN} : -normalized(truth + perpendicular(truth));
  }
  const Score score =
      ErrorMeasure({input.cloud, {.bulk = {}, .spacing = 1e-5}}, Measure::Truth).score(result);
  EXPECT_NEAR(score.mean, 45, 1e-3);
  EXPECT_NEAR(score.rms, 45, 1e-3);
  EXPECT_DOUBLE_EQ(score.covered, 0.75);
  EXPECT_THROW(ErrorMeasure(inputOf(cloudOf({{1, 2, 3}}), 0), Measure::Truth), Error);
}

TEST(Sweep, KeepsATileThatCoversFewPointsOffTheFrontAndSuggestsTheFastestNearTheBest) {
  Sweep sweep{{}, "cpu", Measure::Truth, {1}, {1, 2, 3, 4, 5}, {}};
  sweep.plan({});
  const std::vector<std::tuple<double, double, double>> tiles{
      {1, 1, 0.5}, {2, 9, 1}, {3, 5.2, 1}, {4, 7, 1}, {9, 5, 1}};
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    const auto [ms, degrees, covered] = tiles[i];
    sweep.tiles[i] = {sweep.tiles[i].settings, true, {}, 10, 10, summarise({ms}), {degrees, covered}};
  }
  EXPECT_THAT(paretoFront(sweep), ElementsAre(1, 2, 4));
  const Suggestion suggestion = suggest(sweep).value_or(Suggestion());
  EXPECT_EQ(suggestion.tile, 2);
  EXPECT_THAT(suggestion.reason,
              testing::AllOf(HasSubstr("radius 3 m"), HasSubstr("within 5% of the lowest (5°"),
                             HasSubstr("a larger radius may do better")));
}

TEST(Sweep, GoesOnPastATileThatIsDeclined) {
  const Input input = openInput({"sample:room?points=3000"});
  Sweep sweep{{}, "pcl", Measure::Truth, {0.1, 1e-4}, {0.3}, {}};
  sweep.plan({});
  runSweep(sweep, input, normalsBackends().require("pcl"), 1, kOnce, {});
  EXPECT_THAT(sweep.tiles[0].refusal, HasSubstr("overflows"));
  EXPECT_THAT(paretoFront(sweep), ElementsAre(1));
}

TEST(Scaling, TimesEveryAvailableBackendUpToTheWholeCloud) {
  Scaling scaling{{}, settingsFor(Method::Growing, 0.1, 0.3)};
  runScaling(scaling, openInput({"sample:room?points=2000"}), normalsBackends(), 2, kOnce, {});
  EXPECT_THAT(scaling.sizes, ElementsAre(10, 30, 100, 300, 1000, 2000));
  for (const ScalingSeries& series : scaling.series) {
    const bool able = normalsBackends().require(series.backend).has(Method::Growing);
    EXPECT_EQ(series.totalMs.size(), able ? 6 : 0) << series.backend;
    EXPECT_EQ(series.stopped.empty(), able);
  }
}

TEST(Scaling, PutsTheCrossoverWhereTheGpuWinsForGood) {
  Scaling scaling{{},
                  {},
                  {10, 100, 1000, 10'000},
                  {{"gpu", true, {1, 5, 5, 6}}, {"slow", false, {9, 9}}, {"fast", false, {2, 4, 8, 60}}}};
  EXPECT_EQ(crossover(scaling), 1000);
  EXPECT_THAT(scalingVerdict(scaling), HasSubstr("from 1,000 points on, and is 10× faster at 10,000 points"));
  scaling.series[0].totalMs.back() = 61;
  EXPECT_THAT(scalingVerdict(scaling), HasSubstr("CPU is still faster"));
}

}  // namespace
}  // namespace voxelscope::test
