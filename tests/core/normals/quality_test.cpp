// The method auto, fits at every point, suggested sizes, the estimate of error, patches and slopes.

#include "core/base/random.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/normals/cpu/auto_fitter.hpp"
#include "core/normals/cpu/nearby_points.hpp"
#include "core/normals/inspect/inspection.hpp"
#include "core/normals/inspect/uncertainty.hpp"
#include "core/normals/orient/patches.hpp"
#include "core/normals/save/save_points.hpp"
#include "core/normals/sweep/sweep.hpp"
#include "tests/support/ranks.hpp"
#include "tests/support/scenes.hpp"

#include <random>

namespace voxelscope::test {
namespace {

Scene noisy(Scene scene, double deviation) {
  std::mt19937_64 random(7);
  std::normal_distribution<double> gauss;
  for (Vec3d& point : scene.points)
    point = point + Vec3d{gauss(random), gauss(random), gauss(random)} * deviation;
  return scene;
}

std::vector<double> anglesOn(const Scene& scene, const NormalsSettings& settings,
                             const std::string& backend = "cpu") {
  const CloudPtr cloud = cloudOfDoubles(scene.points);
  const NormalsResultPtr result = computeNormals(normalsBackends().require(backend), cloud, settings);
  EXPECT_EQ(result->voxels.size(), scene.points.size());
  const std::vector<std::uint32_t> owners = voxelsOfPoints(*cloud, *result);
  std::vector<double> angles(owners.size());
  for (std::size_t i = 0; i < owners.size(); ++i)
    angles[i] = signFreeAngle(result->voxels.at(owners[i]).normal, scene.normals[i].as<float>());
  return angles;
}

NormalsSettings nearest(double count) {
  return {.voxel = 0, .method = Method::Nearest, .neighbours = count};
}

const NormalsSettings kAuto{.voxel = 0, .method = Method::Auto};

TEST(AutoMethod, KeepsUpWithTheBestKAtAnyNoise) {
  for (const Scene& clean :
       {Scene().addBox({1, 1, 1}, {2, 2.2, 1.7}, 0.025), Scene().addTorus({3, 3, 3}, 0.6, 0.2, 0.022)}) {
    for (const double noise : {0.0, 0.006, 0.025}) {
      const Scene scene = noisy(clean, noise);
      double best = 90;
      for (const double count : {8, 16, 32, 64, 128, 256})
        best = std::min(best, rootMeanSquare(anglesOn(scene, nearest(count))));
      EXPECT_LT(rootMeanSquare(anglesOn(scene, kAuto)), 1.1 * best) << noise;
    }
  }
}

TEST(AutoMethod, KeepsTheEdgesOfACleanPartAndShowsWhatItRejected) {
  const Scene box = Scene().addBox({1, 1, 1}, {2, 2, 2}, 0.03);
  EXPECT_LT(summarise(anglesOn(box, kAuto)).mean, summarise(anglesOn(box, nearest(30))).mean / 3);

  const NormalsReport report =
      reportOn(cloudOfDoubles(box.points), sideOf("cpu", kAuto), sideOf("cpu", nearest(30)));
  const NormalsResult& result = *report.run(0)->result;
  const Inspection found = inspect(report, worstVoxels(*report.comparison, 20).back());
  EXPECT_EQ(found.a.neighbours.size(), result.voxels[found.index].neighbours());
  ASSERT_FALSE(found.a.rejected.empty());
  const auto height = [&](Vec3d point) {
    return std::abs(dot(point - found.a.position, found.a.voxel.normal.as<double>()));
  };
  EXPECT_LT(height(std::ranges::max(found.a.neighbours, {}, height)),
            height(std::ranges::max(found.a.rejected, {}, height)) / 5);
}

TEST(AutoMethod, ReadsTheNoiseAndSumsAlikeWithAndWithoutSimd) {
  const CloudPtr cloud =
      cloudOfDoubles(noisy(Scene().addFace({1, 1, 1}, {2, 0, 0}, {0, 2, 1}, 0.02), 0.01).points);
  PointTree owner;
  owner.build(
      cloud->points.size(), [&](std::size_t i) { return cloud->points[i]; }, 0.02);
  const TreeView tree = owner.view();
  EXPECT_NEAR(estimateNoise(tree, 0.02F), 0.01, 0.002);
  NearbyPoints all;
  all.gather(tree, tree.boxes[1], 1);
  for (std::size_t i = 0; i < cloud->points.size(); i += 499) {
    const FitWindow window(0.2F, {0.6F, 0, 0.8F}, 0.05F);
    const WindowPlane quick = sumWindow(cloud->points[i], all.candidates(), window).plane();
    const WindowPlane plain = TreeWindows{tree, cloud->points[i]}(window);
    EXPECT_EQ(std::tie(quick.normal, quick.l0, quick.weight, quick.count),
              std::tie(plain.normal, plain.l0, plain.weight, plain.count));
  }
}

TEST(AutoMethod, CopesWithCopiesLinesOutliersAndNoPoints) {
  const auto run = [](const Points& points) {
    return computeNormals(normalsBackends().fastest(), cloudOf(points), kAuto);
  };
  EXPECT_TRUE(run({})->voxels.empty());
  EXPECT_EQ(run({{1, 1, 1}, {2, 1, 1}})->counts.none, 2);
  EXPECT_EQ(run(Points(50, {1, 2, 3}))->counts.ok, 0);
  EXPECT_EQ(run(grid({1, 1, 1}, {0.01F, 0, 0}, {0.2F, 0, 0}, 20))->counts.ok, 0);
  Points sheet = grid({1, 1, 1}, {0.1F, 0, 0}, {0, 0.1F, 0}, 20);
  sheet.insert(sheet.end(), {{1e9F, -1e9F, 1e9F}, {NAN, 0, 0}});
  EXPECT_EQ(std::ranges::count_if(run(sheet)->voxels,
                                  [](const Voxel& voxel) { return std::abs(voxel.normal.z) > 0.99999F; }),
            400);
}

class EveryPoint : public BackendTest {};

TEST_P(EveryPoint, GetsAFitOfItsOwn) {
  if (GetParam() == "cuda-basic") GTEST_SKIP() << "it always merges";
  const Scene torus = Scene().addTorus({3, 3, 3}, 0.6, 0.2, 0.03);
  const std::vector<double> angles = anglesOn(torus, {.voxel = 0, .radius = 0.09}, GetParam());
  const std::vector<double> ofReference = anglesOn(torus, {.voxel = 0, .radius = 0.09}, "reference");
  EXPECT_LT(summarise(angles).mean, 3);
  EXPECT_THAT(angles, testing::Pointwise(testing::DoubleNear(0.2), ofReference));
}

INSTANTIATE_TEST_SUITE_P(Normals, EveryPoint, testing::ValuesIn(normalsBackends().names()), backendTestName);

class OnSample : public testing::TestWithParam<std::string> {};

TEST_P(OnSample, TheSuggestedSizesAreWithinAQuarterOfTheBest) {
  const Input input = openInput({GetParam()});
  const NormalsSettings suggested = suggestSettings(input);
  const ErrorMeasure measure(input, Measure::Truth);
  const Score ofSuggested =
      measure.score(*normalsOf("cpu", input.cloud, {suggested.voxel, suggested.radius}));
  for (const double factor : {0.5, 0.65, 0.8, 1.3, 1.8}) {
    const Score other =
        measure.score(*normalsOf("cpu", input.cloud, {suggested.voxel / 2, factor * suggested.radius}));
    if (other.covered < kLeastCoverage * ofSuggested.covered) continue;
    EXPECT_LT(ofSuggested.mean, 1.25 * other.mean) << factor;
  }
}

TEST_P(OnSample, TheEstimateFindsTheWorstNormals) {
  const Input input = openInput({GetParam()});
  const NormalsSettings settings = settingsForVoxel(suggestSettings(input).voxel);
  const NormalsReport report = reportOn(input.cloud, sideOf("cpu", settings), sideOf("truth", settings));
  const NormalsResult& result = *report.run(0)->result;
  const Uncertainty estimate(result);
  std::vector<std::array<double, 2>> pairs;
  for (std::size_t i = 0; i < result.voxels.size(); ++i) {
    if (const float angle = report.comparison->voxels[i].angle; !std::isnan(angle))
      pairs.push_back({estimate.degrees(result.voxels[i]), angle});
  }
  std::ranges::sort(pairs);
  const auto meanError = [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += pairs[i][1];
    return sum / static_cast<double>(end - begin);
  };
  EXPECT_GT(meanError(pairs.size() * 9 / 10, pairs.size()), 3 * meanError(0, pairs.size() / 2));

  double estimated = 0;
  std::array<double, 2> large{};
  double largeInBoth = 0;
  for (const auto& [guess, error] : pairs) {
    estimated += guess / static_cast<double>(pairs.size());
    large[0] += guess > 10 ? 1 : 0;
    large[1] += error > 10 ? 1 : 0;
    largeInBoth += guess > 10 && error > 10 ? 1 : 0;
  }
  std::printf(
      "%s: rank correlation %.2f, mean %.1f estimated and %.1f true; over 10, %.0f%% found and %.0f%% "
      "right\n",
      GetParam().c_str(), rankCorrelation(pairs), estimated, meanError(0, pairs.size()),
      100 * largeInBoth / large[1], 100 * largeInBoth / large[0]);
}

INSTANTIATE_TEST_SUITE_P(Normals, OnSample,
                         testing::Values("sample:room", "sample:street", "sample:shapes",
                                         "sample:city?points=200000", "sample:room?noise=0.02"));

TEST(Patches, AFlippedIslandIsFoundAndOneFlipMendsIt) {
  const NormalsResultPtr right = normalsOf("cpu", cloudOf(sphere({}, 1, 20'000, 3)), {0.05, 0.15});
  EXPECT_THAT(findPatches(*right).opposed, testing::Each(false));
  NormalsResult wrong = *right;
  std::vector<bool> island;
  for (Voxel& voxel : wrong.voxels) {
    island.push_back(voxel.centroid.z > 0.7F);
    if (island.back()) voxel.normal = -voxel.normal;
  }
  EXPECT_EQ(findPatches(wrong).opposed, island);
  EXPECT_TRUE(sameBits(*withPatchesFlipped(wrong, std::vector{Vec3d{0, 0, 1}}), *right));
  // Once mended, the sphere is one patch.
  EXPECT_EQ(withPatchesFlipped(wrong, std::vector<Vec3d>(2, {0, 0, 1}))->voxels[0].normal,
            -right->voxels[0].normal);
}

TEST(Slopes, AreThoseOfTheSurfaceWhicheverWayItsNormalFaces) {
  for (const float sign : {1.0F, -1.0F}) {
    Voxel voxel{};
    voxel.normal = Vec3f{-0.5F, 0, std::sqrt(0.75F)} * sign;
    const Slope slope = Slope::of(voxel, {}, UpAxis::PlusZ);
    EXPECT_NEAR(slope.degrees, 30, 1e-4);
    EXPECT_NEAR(slope.aspect, 270, 1e-4);
    EXPECT_STREQ(kCompassPoints.at(slope.compassPoint()), "W");
  }
}

}  // namespace

}  // namespace voxelscope::test
