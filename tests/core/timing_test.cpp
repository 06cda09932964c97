#include "core/timing/machine.hpp"
#include "core/timing/timings.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

namespace voxelscope::test {
namespace {

TEST(Statistics, InterpolatesPercentiles) {
  std::vector<double> values(11);
  std::iota(values.rbegin(), values.rend(), 10);
  const Statistics s = summarise(values);
  EXPECT_THAT((std::array{s.min, s.p25, s.median, s.p95, s.p99, s.max, s.mean}),
              testing::Pointwise(testing::DoubleNear(1e-12), {10.0, 12.5, 15.0, 19.5, 19.9, 20.0, 15.0}));
  EXPECT_DOUBLE_EQ(s.spread(), 5.0 / 15);
  EXPECT_EQ(summarise({4}).p95, 4);
  EXPECT_TRUE(std::isnan(summarise({}).median));
}

TEST(Repeat, FollowsGivenCountsAndLeavesWarmUpOut) {
  double calls = 0;
  const auto run = [&] { return Lap{++calls * 1e6, {{"a", calls}}}; };
  const PassStatistics pass = repeat(run, {.warmup = 2, .iterations = 5}, "", {});
  EXPECT_EQ(calls, 7);
  EXPECT_EQ(pass.ms.min, 3e6);
  EXPECT_EQ(pass.stages.at(0).ms.median, 5);
}

TEST(Repeat, StopsAtItsBudgetButNotBeforeThreeRuns) {
  const auto countFor = [](double ms) { return repeat([ms] { return Lap{ms, {}}; }, {}, "", {}).ms.count; };
  EXPECT_EQ(countFor(1), 50);
  EXPECT_EQ(countFor(110), 10);
  EXPECT_EQ(countFor(9000), 3);
}

TEST(Repeat, CountsWhatALapLeavesUntimedTowardsItsBudget) {
  const auto run = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    return Lap{1e-6, {}};
  };
  const PassStatistics pass = repeat(run, {.warmup = 0, .budgetMs = 1}, "", {});
  EXPECT_EQ(pass.ms.count, 3);
  EXPECT_EQ(pass.ms.median, 1e-6);
}

TEST(Repeat, ThrowsAwayARunThatARedrawOverlapped) {
  RedrawWatch redraws;
  int calls = 0;
  const auto run = [&] {
    if (++calls != 2) return Lap{1, {}};
    const RedrawWatch::Busy redraw(redraws);
    return Lap{500, {}};
  };
  const PassStatistics pass = repeat(run, {.warmup = 0, .iterations = 3, .redraws = &redraws}, "", {});
  EXPECT_EQ(calls, 4);
  EXPECT_EQ(pass.ms.max, 1);
}

TEST(Speedups, NameTheirBoundaryAndAdmitBeingSlower) {
  const auto ms = [](double value) { return summarise({value}); };
  const NamedTimings gpu{"cuda", Timings{ms(4), {}, GpuTimings{ms(1), ms(9), ms(3), Transfer::Mapped, ""}}};
  const NamedTimings cpu{"cpu", Timings{ms(2), {}, std::nullopt}};
  const std::vector<Speedup> ratios = speedupsBetween(gpu, cpu);
  ASSERT_EQ(ratios.size(), 2);
  EXPECT_EQ(ratios[0].verdict, "cuda is 2× slower than cpu");
  EXPECT_EQ(ratios[0].boundary, "host input to host result");
  EXPECT_EQ(ratios[1].ratio, 2);
  EXPECT_THAT(ratios[1].boundary, testing::HasSubstr("without transfers"));
  EXPECT_EQ(speedupsBetween(cpu, cpu).size(), 1);
}

TEST(Speedups, TellNamesakesApartAndSayWhenTheRunsOverlap) {
  const auto verdict = [](std::vector<double> a, std::vector<double> b) {
    const auto cpu = [](std::vector<double> ms) {
      return NamedTimings{"cpu", {summarise(std::move(ms)), {}, std::nullopt}};
    };
    return speedupsBetween(cpu(std::move(a)), cpu(std::move(b))).at(0).verdict;
  };
  EXPECT_EQ(verdict({9, 10, 11}, {14, 15, 16}), "A is 1.5× faster than B");
  EXPECT_EQ(verdict({9, 10, 20}, {11, 15, 16}), "A is 1.5× faster than B, which is within the runs' spread");
}

TEST(Machine, NamesAvx512AsItsMakersDo) {
  Machine machine = describeMachine({});
  machine.simd = "AVX3_DL";
  EXPECT_THAT(machine.summary(), testing::EndsWith(", AVX-512"));
}

}  // namespace
}  // namespace voxelscope::test
