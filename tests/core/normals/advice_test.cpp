// Results that would mislead, and settings that would never finish.

#include "core/normals/report/advice.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"
#include "core/io/open_cloud.hpp"
#include "core/normals/workload.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/files.hpp"

#include <numeric>

namespace voxelscope::test {
namespace {

using enum Advice::Cause;
using testing::HasSubstr;

/// A slope with a gentle wave, 100 points a side.
Input terrain(Vec3d corner, Vec3d step, bool asFloats = false) {
  RawCloud raw;
  Buffer<Vec3d> positions;
  Random random(3);
  for (int i = 0; i < 10'000; ++i) {
    const double x = std::fmod(i, 100) + 0.3 * random.unit();
    const double y = std::floor(i / 100.0) + 0.3 * random.unit() * std::pow(step.x / step.y, 2);
    const Vec3d point = corner + Vec3d{x * step.x, y * step.y, (0.3 * y + std::sin(x / 9)) * step.z};
    positions.push_back(asFloats ? Vec3d{point.x, std::round(2 * point.y) / 2, point.z} : point);
  }
  raw.positions = positions;
  raw.sources = {{"terrain", "made"}};
  const auto cloud = std::make_shared<const Cloud>(localise(std::move(raw)));
  return {cloud, surveyCloud(*cloud)};
}

std::optional<Advice> adviceAt(const Input& input, const NormalsSettings& settings) {
  return adviceOn(input, *normalsOf("cpu", input.cloud, settings));
}

TEST(Advice, NamesTheCauseAndItsCureWorks) {
  const Vec3d utm{512'700, 5'403'500, 300};
  for (const auto& [input, settings, cause] :
       {std::tuple(terrain({}, {8, 8, 8}), NormalsSettings{0.05, 0.15}, Millimetres),
        {terrain(utm, {1, 1, 1}), {0.05, 0.15}, RadiusBelowSpacing},
        {terrain({}, {0.01, 0.01, 0.01}), {0.05, 0.02}, RadiusBelowSpacing},
        {terrain({}, {0.01, 0.1, 0.01}), {0.01, 0.03}, ScanLines},
        {terrain(utm, {0.2, 0.2, 0.2}, true), {0.4, 1.2}, CoarseFloats}}) {
    SCOPED_TRACE(joined(settingPhrases(settings), ", "));
    ASSERT_TRUE(adviceAt(input, settings));
    const Advice advice = adviceAt(input, settings).value();
    EXPECT_EQ(advice.cause, cause) << advice.sentence;
    EXPECT_FALSE(adviceAt(input, advice.settings)) << advice.sentence;
    EXPECT_THAT(reportOn(input.cloud, sideOf("cpu", settings), sideOf("cpu", settings)).warnings(),
                testing::Contains(advice.sentence));
  }
}

TEST(Advice, IsSilentOnSoundData) {
  for (const char* name : {"sample:room?points=30000", "sample:street", "sample:city?points=50000",
                           "sample:shapes?points=30000"}) {
    const Input input = openInput({name});
    EXPECT_FALSE(adviceAt(input, suggestSettings(input))) << name;
  }
  EXPECT_FALSE(adviceAt(terrain({512'700, 5'403'500, 300}, {0.01, 0.01, 0.01}), {0.02, 0.06}));
  std::vector<Vec3d> raster;
  for (const Vec3f& cell : grid({}, {0.5F, 0, 0}, {0, 0.5F, 0.01F}, 40))
    raster.push_back(Vec3d{512'700, 5'403'500, 300} + cell.as<double>());
  Cloud named = *cloudOfDoubles(raster);
  named.sources = {{"raster", "made"}};
  EXPECT_FALSE(adviceAt({std::make_shared<const Cloud>(named), surveyCloud(named)}, {1, 3}));
}

TEST(Advice, KnowsTheRealFilesTroubles) {
  for (const auto& [name, cause] : {std::pair("pcd/samp11-utm.pcd", CoarseFloats),
                                    {"ply/sofa_ascii.ply", Millimetres},

                                    {"las/autzen-utm.las", RadiusBelowSpacing}}) {
    REQUIRE_DATA(name);
    EXPECT_EQ(adviceAt(openInput({dataPath(name)}), {0.05, 0.15}).value().cause, cause) << name;
  }
  const Input projected = openInput({dataPath("las/epsg_4326.las")});
  EXPECT_THAT(projected.cloud->coordinates.change, HasSubstr("zone 15N"));
  EXPECT_FALSE(adviceAt(projected, suggestSettings(projected)));
}

TEST(Workload, IsEstimatedWithinAThird) {
  const CloudPtr cloud = openCloud({"sample:room?points=100000"});
  for (const NormalsSettings& settings : {NormalsSettings{0.02, 0.2}, {0.05, 1}}) {
    const NormalsResultPtr result = normalsOf("cpu", cloud, settings);
    const double pairs =
        std::accumulate(result->voxels.begin(), result->voxels.end(), 0.0,
                        [](double sum, const Voxel& voxel) { return sum + voxel.neighbours(); });
    EXPECT_NEAR(expectedPairs(*cloud, settings) / pairs, 1, 0.33);
  }
}

TEST(Workload, OfHoursIsDeclinedBeforeItStarts) {
  const CloudPtr cloud = openCloud({"sample:city?points=600000"});
  EXPECT_THAT(messageOf<Declined>([&] {
                normalsOf("reference", cloud, {0.01, 1000});
              }),
              HasSubstr("each run would take roughly"));
  EXPECT_THAT(messageOf<Error>([] {
                repeat([] { return Lap{1000, {}}; }, {.iterations = 1'000'000}, "", {});
              }),
              HasSubstr("12 days"));
}

}  // namespace
}  // namespace voxelscope::test
