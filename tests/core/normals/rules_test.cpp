#include "core/base/random.hpp"
#include "core/normals/compare/comparison.hpp"
#include "core/normals/neighbourhood.hpp"
#include "tests/support/clouds.hpp"

namespace voxelscope::test {
namespace {

TEST(PlaneFit, RecoversTheEigensystemThatAMatrixWasBuiltFrom) {
  Random random(1);
  for (int trial = 0; trial < 20'000; ++trial) {
    const Vec3d a = normalized(Vec3f{random.gaussian(), random.gaussian(), random.gaussian()}.as<double>());
    const Vec3d b =
        normalized(cross(a, Vec3f{random.gaussian(), random.gaussian(), random.gaussian()}.as<double>()));
    const Vec3d c = cross(a, b);
    std::array<double, 3> l{std::pow(random.unit(), 6), std::pow(random.unit(), 3),
                            trial % 7 == 0 ? 0.0 : 1.0};
    if (trial % 5 == 0) l[1] = 1;
    std::sort(l.begin(), l.end());
    const double trace = l[0] + l[1] + l[2];
    const auto entry = [&](int i, int j) {
      return static_cast<float>((l[0] * a[i] * a[j] + l[1] * b[i] * b[j] + l[2] * c[i] * c[j]) / trace);
    };
    const PlaneFit fit =
        fitPlane({entry(0, 0), entry(0, 1), entry(0, 2), entry(1, 1), entry(1, 2), entry(2, 2)});
    ASSERT_LT(length(Vec3d{fit.l0, fit.l1, fit.l2} - Vec3d{l[0], l[1], l[2]} / trace), 3e-6) << trial;
    ASSERT_NEAR(length(fit.normal), 1, 1e-6);
    // The error that float32 entries allow grows as the gap closes.
    ASSERT_LT(signFreeAngle(fit.normal, a.as<float>()) * (l[1] - l[0]) / trace, 4e-5) << trial;
  }
}

TEST(Cell, NumbersFarIndicesInOrderAndReversibly) {
  std::int32_t previous = cellFromIndex(-0x1p51F);
  for (const float index :
       {-0x1p50F, -2e10F, -16777218.0F, -16777216.0F, -1.0F, 0.0F, 16777216.0F, 16777218.0F, 0x1p50F}) {
    EXPECT_GT(cellFromIndex(index), previous);
    previous = cellFromIndex(index);
    EXPECT_EQ(indexFromCell(previous), index);
  }
}

TEST(Settings, CountsRingsWithoutRoundingUp) {
  EXPECT_EQ(searchRings({0.05, 0.15}), 3);
  EXPECT_EQ(searchRings({0.1, 0.3}), 3);
  EXPECT_EQ(searchRings({0.2, 0.6000001}), 3);
  EXPECT_EQ(searchRings({0.05, 0.151}), 4);
  EXPECT_EQ(searchRings({1, 1e-6}), 1);
}

TEST(Settings, SuggestsRoundValuesAtAnyScale) {
  EXPECT_EQ(suggestSettings(0.023), (NormalsSettings{0.05, 0.15}));
  EXPECT_EQ(suggestSettings(9), (NormalsSettings{20, 60}));
  EXPECT_NO_THROW(validate(suggestSettings(1e-30)));
  EXPECT_NO_THROW(validate(suggestSettings(1e30)));
}

TEST(Settings, RefusesValuesOutOfRange) {
  for (const double bad : {1e-9, -1.0, double{NAN}, double{INFINITY}}) {
    EXPECT_THROW(validate({bad, 1}), UsageError);
    EXPECT_THROW(validate({1, bad}), UsageError);
  }
}

}  // namespace
}  // namespace voxelscope::test
