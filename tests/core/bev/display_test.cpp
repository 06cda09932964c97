// What is drawn of a map, and what the pointer finds in it.

#include "core/bev/display/rig_marks.hpp"
#include "core/bev/display/scene_layer.hpp"
#include "core/bev/pillar.hpp"
#include "core/bev/probe.hpp"
#include "core/bev/traits.hpp"
#include "core/display/principal_components.hpp"
#include "core/io/npy.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rigs.hpp"

namespace voxelscope::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

/// Its cells are empty, a true 0, (3, -4, 0) and one with a NaN.
BevMap fourCells() {
  return {{0, 0, 1, 4, 1}, {{3, 1, 4}, {0, 0, 3, 1, 0, 0, -4, NAN, 0, 0, 0, 1}}, {0, 2, 100, 1}};
}

MapPicturePtr drawnAs(MapLook look, std::size_t channel = 0) {
  return drawMap(fourCells(), std::vector<MapChannel>(3), look, channel);
}

TEST(BevPicture, TellsAnEmptyCellFromAZeroInEveryLook) {
  for (int look = 0; look <= static_cast<int>(MapLook::Samples); ++look) {
    const MapPicturePtr picture = drawnAs(static_cast<MapLook>(look));
    EXPECT_EQ(picture->tiles.size(), picture->isSheet ? 3 : 1);
    for (const Raster& tile : picture->tiles) {
      EXPECT_EQ(tile.pixels[0].a, 0) << look;
      EXPECT_EQ(tile.pixels[1].a, 255) << look;
    }
    EXPECT_THAT(picture->legend.swatches, Contains(Field(&Swatch::label, "empty")));
  }
}

TEST(BevPicture, FoldsChannelsAndMarksWhatIsNotFinite) {
  for (const auto& [look, largest] : {std::pair(MapLook::Maximum, 3.0), {MapLook::Norm, 5.0}}) {
    const MapPicturePtr picture = drawnAs(look);
    EXPECT_EQ(picture->legend.scale.value_or(ColourScale()).max, largest);
    EXPECT_THAT(picture->tiles[0].pixels, ElementsAre(Colour{}, colourAt(ColourMap::Viridis, 0),
                                                      colourAt(ColourMap::Viridis, 1), kNotFiniteColour));
    EXPECT_THAT(picture->legend.swatches, Contains(Field(&Swatch::label, "not finite")));
  }
  EXPECT_EQ(drawnAs(MapLook::Channel, 1)->legend.scale.value_or(ColourScale()).min, -4);
  EXPECT_EQ(drawnAs(MapLook::Samples)->legend.scale.value_or(ColourScale()).max, 100);
}

TEST(BevPicture, KeepsAnUnknownSlopeOffTheScale) {
  const BevMap map{{0, 0, 1, 3, 1}, {{1, 1, 3}, {kNoSlope, 10, 30}}, {1, 5, 5}};
  const MapPicturePtr picture = drawMap(map, {{"slope", "°", kNoSlope}}, MapLook::Colour, 7);
  EXPECT_EQ(picture->legend.title, "Channel 0, slope");
  EXPECT_EQ(picture->legend.scale.value_or(ColourScale()).min, 10);
  EXPECT_EQ(picture->tiles[0].pixels[0], kMissingColour);
}

TEST(BevPicture, ShowsWhichCellsDiffer) {
  BevMap other = fourCells();
  other.features.values[2] = 3.5;
  other.features.values[7] = 1;
  const MapPicturePtr picture = drawDifference(fourCells(), other, compareMaps(fourCells(), other));
  EXPECT_THAT(picture->tiles[0].pixels,
              ElementsAre(Colour{}, kEqualColour, colourAt(ColourMap::Plasma, 1), kNotFiniteColour));
}

TEST(BevPicture, FindsThePrincipalComponentsOfAKnownMixture) {
  // Two uncorrelated patterns, of variance 9 and 1, along (0.6, 0.8, 0, 0) and (0, 0, 0, 1).
  const BevMap map{{0, 0, 1, 4, 1},
                   {{4, 1, 4}, {1.8, 1.8, -1.8, -1.8, 2.4, 2.4, -2.4, -2.4, 7, 7, 7, 7, 1, -1, 1, -1}}};
  const PrincipalComponents found = principalComponents(map, std::array<std::uint32_t, 4>{0, 1, 2, 3});
  EXPECT_THAT(found.varianceShares, testing::Pointwise(testing::DoubleNear(1e-6), {0.9, 0.1, 0.0}));
  EXPECT_THAT(found.scores[0], testing::Pointwise(testing::FloatNear(1e-5), {3, 3, -3, -3}));
  EXPECT_THAT(found.scores[1], testing::Pointwise(testing::FloatNear(1e-5), {1, -1, 1, -1}));
  EXPECT_THAT(found.scores[2], testing::Each(0));
}

TEST(BevMarks, PutAheadUpAndTheCamerasInAPanorama) {
  const auto rig = std::make_shared<Rig>(
      Rig{"rig", {cameraFacing(90), cameraFacing(-90), cameraFacing(30), cameraFacing(170)}});
  EXPECT_THAT(panoramaOrder(*rig), ElementsAre(3, 0, 2, 1));
  rig->cameras.resize(3);
  std::swap(rig->cameras[0], rig->cameras[1]);
  const BevReport report = BevReport::blank({}, {rig}, {.nudges = std::vector<Nudge>(3)});
  const MapMarksPtr marks = marksFor(report, {});
  EXPECT_EQ(marks->up, (Vec3d{0, -1, 0}));
  EXPECT_EQ(marksFor(report, {.forwardUp = false})->up, (Vec3d{0, 1, 0}));
  // The first wedge spans 90 degrees around -y, from its left.
  const Vec3d left = marks->wedges.at(0).points.at(1);
  EXPECT_GT(left.x, 0);
  EXPECT_NEAR(left.x, -left.y, 1e-9);
}

class BevProbing : public testing::Test {
protected:
  BevReportPtr reportOf(std::uint64_t seed, const BevSettings& settings) const {
    const std::string features = m_scratch.path("features.npy");
    saveNpy(*randomTensor({3, 5, 9, 16}, seed), features);
    BevReport report = BevReport::blank({}, {randomRig(seed, 3)},
                                        {settings, {features}, std::vector<Nudge>(3), {"cpu", ""}});
    BevEvaluator(bevBackends(), 1).answer(report, {.warmup = 0, .iterations = 1});
    return std::make_shared<const BevReport>(report);
  }

  Scratch m_scratch;
};

TEST_F(BevProbing, ThePixelsThatAreLitMakeTheCellsVector) {
  for (const BevMethod method : {BevMethod::LiftMax, BevMethod::FastBev}) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
      const BevReportPtr report = reportOf(
          seed, {.method = method, .range = 12, .cell = 1, .depths = {{0, 20, 30}}, .heights = {-1}});
      const BevProber prober(report, 0);
      const BevMap& map = *report->map(0);
      ASSERT_GT(map.filledCells(), 50);
      for (std::uint32_t cell = 0; cell < map.grid.cells(); ++cell) {
        const BevProbePtr probe = prober.cellAt(map.grid.pointIn(cell, 0.3, 0));
        std::vector<float> pooled(probe->patches.empty() ? 0 : 5, -INFINITY);
        for (const ImagePatch& patch : probe->patches) {
          const BevProbePtr pixel =
              prober.pixelAt({patch.camera, (patch.left + patch.right) / 2, (patch.top + patch.bottom) / 2});
          for (std::size_t i = 0; i < pooled.size(); ++i)
            pooled[i] = std::max(pooled[i], pixel->vectors[0].at(i));
        }
        ASSERT_EQ(probe->vectors[0], pooled) << keyOf(method) << ", seed " << seed << ", cell " << cell;
      }
    }
  }
}

TEST_F(BevProbing, APixelsSamplesLieInCellsThatItFeeds) {
  for (const BevMethod method : {BevMethod::LiftMax, BevMethod::LiftSum}) {
    const BevReportPtr report = reportOf(2, {.method = method, .range = 12, .depths = {{0, 20, 30}}});
    const BevProber prober(report, 0);
    std::size_t dots = 0;
    for (std::uint32_t pixel = 0; pixel < 3 * 144; ++pixel) {
      const std::uint32_t row = pixel % 144 / 16;
      const BevProbePtr probe = prober.pixelAt({pixel / 144, (pixel % 16 + 0.5) / 16, (row + 0.5) / 9});
      for (const Vec3d& dot : probe->dots.at(0).points)
        ASSERT_THAT(prober.feeders(report->map(0)->grid.cellOf(dot)), Contains(pixel));
      dots += probe->dots[0].points.size();
    }
    EXPECT_GT(dots, 20);
  }
}

TEST_F(BevProbing, APillarGivesItsPointsAndNothingIsOutsideTheGrid) {
  const BevReportPtr report = reportOf(1, {.method = BevMethod::Lidar, .range = 12, .cell = 2});
  const BevMap& map = *report->map(0);
  const auto fullest = static_cast<std::uint32_t>(std::ranges::max_element(map.counts) - map.counts.begin());
  const BevProber prober(report, 0);
  EXPECT_EQ(prober.cellAt(map.grid.pointIn(fullest, 0.5, 0))->dots.at(0).points.size(), map.counts[fullest]);
  EXPECT_EQ(prober.cellAt({12.1, 0, 0}), nullptr);
  EXPECT_THAT(prober.pixelAt({0, 0.5, 0.5})->detail, HasSubstr("no camera features"));
}

TEST_F(BevProbing, TheSceneHasTheSweepSamplesWithinTheGridAndTheMap) {
  const BevReportPtr report = reportOf(1, {.range = 12});
  const MapPicturePtr picture = drawMap(*report->map(0), report->channels(0), MapLook::Norm, 0);
  const LayerPtr samples = makeSceneLayer(report->frame.job, picture, {.cloudInScene = false}, {});
  EXPECT_GT(samples->points.size(), 100);
  for (const Vec3f& sample : samples->points.positions)
    ASSERT_LE(std::max(std::abs(sample.x), std::abs(sample.y)), 12);
  EXPECT_EQ(samples->carpet.value_or(Carpet()).alongX, 24);
  EXPECT_EQ(makeSceneLayer(report->frame.job, picture, {}, {})->points.size(), samples->points.size() + 3999);
}

}  // namespace
}  // namespace voxelscope::test
