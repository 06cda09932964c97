#include "core/display/cloud_layer.hpp"
#include "core/normals/display/error_histogram.hpp"
#include "core/normals/display/picking.hpp"
#include "core/normals/display/voxel_layers.hpp"
#include "tests/support/clouds.hpp"

#include <set>

namespace voxelscope::test {
namespace {

TEST(ColourScale, PlacesValuesAndAdmitsClipping) {
  const ColourScale log{.min = 1e-6, .max = 1, .logarithmic = true};
  EXPECT_NEAR(log.position(1e-3), 0.5, 1e-12);
  EXPECT_EQ(log.position(0), 0);
  std::vector<double> values(1000, 1);
  values[0] = 1e9;
  values[1] = NAN;
  std::fill(values.begin() + 500, values.end(), 3);
  const ColourScale fitted = fitScale(values, " m");
  EXPECT_EQ(fitted.ticks()[0].label, "1 m");
  EXPECT_EQ(fitted.ticks()[1].label, "≥ 3 m");
}

TEST(Subset, IsDistinctAndEven) {
  const Subset subset(1000, 300);
  std::set<std::size_t> seen;
  for (std::size_t i = 0; i < subset.size(); ++i) seen.insert(subset[i]);
  EXPECT_EQ(seen.size(), 300);
  EXPECT_THAT(*seen.rbegin(), testing::AllOf(testing::Gt(990), testing::Lt(1000)));
}

TEST(CloudLayer, LeavesOutNonFinitePointsAndSaysWhenItShowsOnlySome) {
  Points points = mixedScene(1000, 1);
  points[3].x = NAN;
  EXPECT_EQ(makeCloudLayer(*cloudOf(points), {}, UpAxis::PlusZ, {}, {})->points.size(), 999);
  EXPECT_THAT(makeCloudLayer(*cloudOf(points), {}, UpAxis::PlusZ, {}, {.points = 100})->note,
              testing::HasSubstr("of 999 points"));
}

TEST(VoxelLayers, GiveVoxelsWithoutANormalTheirOwnColourAndNoDirection) {
  const auto result = normalsOf("cpu", cloudOf(mixedScene(3000, 1)), {0.1, 0.2});
  ASSERT_GT(result->counts.none, 0);
  const Comparison comparison = compareNormals(*result, *result);
  const LayerPtr voxels = makeVoxelLayer(*result, nullptr, {{.arrowEvery = 1}});
  for (const LayerPtr& layer :
       {voxels, makeErrorLayer(*result, *result, comparison, errorScale(comparison, true), {})}) {
    EXPECT_EQ(layer->glyphs.directions.size(), result->counts.validNormals);
    EXPECT_EQ(layer->points.size(), result->counts.none);
    EXPECT_THAT(layer->points.colours, testing::Each(kMissingColour));
  }
  EXPECT_EQ(voxels->arrows.size(), result->counts.validNormals);
}

TEST(VoxelLayers, LieOnTheRawCloudWhenItIsGeoreferenced) {
  const CloudPtr cloud = cloudOfDoubles({{500'001.1, 5'400'002.2, 3.3}});
  const auto result = normalsOf("cpu", cloud, {0.7, 1});
  EXPECT_LT(length(makeVoxelLayer(*result, nullptr, {.origin = cloud->origin})->points.positions.at(0) -
                   cloud->points[0]),
            1e-5);
}

TEST(VoxelLayers, DrawOnlyTheHighlightedAsDiscsAndNothingOutsideTheClippingBox) {
  const NormalsResult a =
      *normalsOf("cpu", cloudOf(grid({0.5F, 0.5F, 2.5F}, {1, 0, 0}, {0, 1, 0}, 10)), {1, 1.5});
  NormalsResult b = a;
  for (const std::size_t i : {3, 7, 93}) b.voxels[i].normal = normalized(Vec3f{1, 0, 1});
  const Comparison comparison = compareNormals(a, b);
  const VoxelStyle style{{.clip = Box<float>{{0, 0, 0}, {5, 10, 3}}, .highlight = AngleRange{40, 50}}};
  for (const LayerPtr& layer : {makeVoxelLayer(a, &comparison, style),
                                makeErrorLayer(a, b, comparison, errorScale(comparison, true), style)}) {
    EXPECT_THAT(layer->glyphs.positions, testing::ElementsAre(a.voxels[3].centroid, a.voxels[93].centroid));
    EXPECT_EQ(layer->rings.size(), 2);
    EXPECT_THAT(layer->points.colours, testing::AllOf(testing::SizeIs(48), testing::Each(kFaintColour)));
  }
}

TEST(Picking, TakesTheFrontVoxelUnlessItIsClippedOrCutAway) {
  Points points = grid({0.05F, 0.05F, 0.05F}, {0.1F, 0, 0}, {0, 0.1F, 0}, 20);
  for (std::size_t i = 0; i < 400; ++i) points.push_back(points[i] + Vec3f{0, 0, 1});
  const auto result = normalsOf("cpu", cloudOf(points), {0.1, 0.3});
  const Vec3d below = result->position(result->voxels[210]);
  PickRequest request{{}, {400, 400}, {200, 200}, {}, {}};
  request.camera.setPose({UpAxis::PlusZ, below, 3, 0, 2});
  EXPECT_EQ(pickVoxel(*result, request), 610);
  request.clip.box = Box<float>{{-9, -9, -9}, {9, 9, 0.5F}};
  EXPECT_EQ(pickVoxel(*result, request), 210);
  request.clip.box.reset();
  request.camera.setPose(request.camera.poseFraming(below, 0.5));
  EXPECT_EQ(pickVoxel(*result, request), 210);
  request.at = {-5000, 0};
  EXPECT_EQ(pickVoxel(*result, request), std::nullopt);
}

TEST(OrbitCamera, FramesTheBulkTightlyDespiteAnOutlier) {
  Points points = sphere({5, 1, 0}, 2, 3000, 1);
  points.push_back({1e9F, 0, 0});
  OrbitCamera camera;
  camera.reset(surveyCloud(*cloudOf(points)), {});
  points.pop_back();
  double farthest = 0;
  for (const Vec3f& point : points) {
    const ScreenPoint at = camera.project(point.as<double>(), {400, 400}).value_or(ScreenPoint{-1, -1});
    farthest = std::max({farthest, std::abs(at.x - 200), std::abs(at.y - 200)});
  }
  EXPECT_THAT(farthest, testing::AllOf(testing::Gt(170), testing::Lt(200)));
}

TEST(OrbitCamera, KeepsThePointUnderTheCursorWhenZooming) {
  OrbitCamera camera;
  camera.reset({.bulk = {{0, 0, 0}, {4, 3, 2}}, .up = UpAxis::MinusY}, {});
  const Viewport viewport{800, 500};
  const Vec3d point = camera.pivot() + camera.right() * 0.7 - camera.up() * 0.4;
  const ScreenPoint before = camera.project(point, viewport).value_or(ScreenPoint());
  EXPECT_NEAR(before.x - 400, 0.7 / camera.metresPerPixel(viewport), 1e-9);
  camera.zoom(3, before, viewport);
  const ScreenPoint after = camera.project(point, viewport).value_or(ScreenPoint());
  EXPECT_NEAR(after.x, before.x, 1e-9);
  EXPECT_NEAR(after.y, before.y, 1e-9);
}

TEST(StandIn, SpreadsEveryNumberOfSlicesOverTheWholeCloud) {
  Marks marks;
  for (int i = 0; i < 5000; ++i) {
    marks.positions.push_back({static_cast<float>(i), 0, 0});
    marks.colours.emplace_back();
  }
  Marks standIn = standInFor(marks, {.pointsWhileMoving = 1050, .pointsInMovingSlice = 100});
  ASSERT_EQ(standIn.size(), 1000);
  for (const auto& [slices, widestGap] : {std::pair(1, 55), {3, 25}, {10, 10}}) {
    const auto drawn = std::span(standIn.positions).first(100UL * slices);
    std::ranges::sort(drawn, {}, &Vec3f::x);
    EXPECT_GT(drawn.back().x - drawn.front().x, 4900);
    for (std::size_t i = 1; i < drawn.size(); ++i)
      EXPECT_THAT(drawn[i].x - drawn[i - 1].x, testing::AllOf(testing::Gt(0), testing::Le(widestGap)));
  }
}

}  // namespace
}  // namespace voxelscope::test
