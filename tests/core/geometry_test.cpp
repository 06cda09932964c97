#include "core/base/random.hpp"
#include "core/geometry/hilbert_key.hpp"
#include "core/geometry/point_tree.hpp"
#include "tests/support/clouds.hpp"

#include <map>

namespace voxelscope::test {
namespace {

TEST(HilbertKey, VisitsEveryCellOnceInUnitSteps) {
  // The larger box needs two slices, and the cube in its corner is still one stretch of the curve.
  for (const int side : {16, 4096}) {
    const HilbertKey key({{-8, -8, -8}, {side - 9, side - 9, side - 9}});
    std::map<std::pair<std::uint32_t, std::uint32_t>, Cell> curve;
    for (int i = 0; i < 4096; ++i) {
      const Cell cell{i % 16 - 8, i / 16 % 16 - 8, i / 256 - 8};
      curve[{key.slices() > 1 ? key.slice(cell, 1) : 0, key.slice(cell, 0)}] = cell;
    }
    ASSERT_EQ(curve.size(), 4096);
    for (auto step = std::next(curve.begin()); step != curve.end(); ++step) {
      const Cell move = step->second - std::prev(step)->second;
      ASSERT_EQ(dot(move, move), 1);
    }
  }
}

TEST(PointTree, FindsWhatBruteForceFinds) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Points points = mixedScene(static_cast<int>(random.below(700)), seed);
    points.insert(points.end(), seed % 4, {1e12F, 0, -1e6F});
    PointTree tree;
    tree.build(
        points.size(), [&](std::size_t i) { return points[i]; }, random.between(0.001F, 1));

    const Vec3f centre{random.gaussian(), random.gaussian(), random.gaussian()};
    std::vector<std::pair<float, std::uint32_t>> expected;
    for (std::uint32_t i = 0; i < points.size(); ++i)
      expected.emplace_back(dot(points[i] - centre, points[i] - centre), i);
    std::ranges::sort(expected);
    const std::size_t most = 1 + random.below(800);
    const std::vector<Neighbour> found = tree.nearest(centre, most);
    ASSERT_EQ(found.size(), std::min(most, points.size()));
    for (std::size_t i = 0; i < found.size(); ++i) ASSERT_EQ(found[i].index(), expected[i].second) << seed;
    EXPECT_EQ(tree.closest(centre, 0.4).has_value(), !expected.empty() && expected[0].first < 0.16F);
  }
}

}  // namespace
}  // namespace voxelscope::test
