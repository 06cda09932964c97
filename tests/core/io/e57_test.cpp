#include "core/io/open_cloud.hpp"
#include "tests/support/clouds.hpp"
#include "tests/support/e57_checksums.hpp"
#include "tests/support/e57_file.hpp"
#include "tests/support/files.hpp"

#include <numbers>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

CloudPtr openBytes(std::string_view bytes) {
  const Scratch scratch;
  return openCloud({scratch.write("a.e57", bytes)});
}

std::vector<E57Column> operator+(std::vector<E57Column> columns, const std::vector<E57Column>& more) {
  columns.insert(columns.end(), more.begin(), more.end());
  return columns;
}

TEST(E57, TurnsPointsAndNormalsByEachScansPoseAndKeepsItsScanner) {
  const auto columns = e57Triple("cartesian", {{2, 0, 1}}) + e57Triple("nor:normal", {{-1, 0, 0}});
  const CloudPtr cloud = openBytes(e57File({{columns, {10, 20, 30}, 90}, {columns, {-5, 0, 0}}}));
  EXPECT_LT(length(cloud->position(0) - Vec3d{10, 22, 31}), 1e-5);
  EXPECT_LT(length(cloud->position(1) - Vec3d{-3, 0, 1}), 1e-5);
  EXPECT_NEAR((*cloud->field("nx"))[0], 0, 1e-6);
  EXPECT_NEAR((*cloud->field("ny"))[0], -1, 1e-6);
  EXPECT_EQ((*cloud->field("nx"))[1], -1);
  ASSERT_EQ(cloud->scans.size(), 2);
  EXPECT_EQ(cloud->scans[0].sensor, (Vec3d{10, 20, 30}));
  EXPECT_EQ(cloud->scans[1].sensor, (Vec3d{-5, 0, 0}));
  EXPECT_EQ(cloud->coordinates.unit, LengthUnit::Metre);
}

TEST(E57, KeepsIntensitiesOfAnyWidthAcrossPacketsAndPages) {
  for (const unsigned bits : {0, 1, 7, 11, 16, 27}) {
    std::vector<Vec3d> points;
    E57Column intensity{"intensity", {}, bits};
    for (unsigned i = 1; i <= 2000; ++i) {
      points.push_back({0.5 * i, 1, 2});
      intensity.values.push_back(bits == 0 ? i / 4096.0 : i * 40'503U % (1U << bits));
    }
    const CloudPtr cloud = openBytes(e57File({{e57Triple("cartesian", points) + std::vector{intensity}}}));
    ASSERT_EQ(cloud->points.size(), points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_EQ(cloud->position(i), points[i]);
      ASSERT_EQ((*cloud->intensity())[i], intensity.values[i]) << bits;
    }
  }
}

TEST(E57, OpensASphericalScanAndLeavesOutItsInvalidPoints) {
  constexpr double kPi = std::numbers::pi;
  const CloudPtr cloud = openBytes(e57File({{{{"sphericalRange", {2, 4, 9}},
                                              {"sphericalAzimuth", {kPi / 2, kPi, 0}},
                                              {"sphericalElevation", {0, kPi / 6, 0}},
                                              {"sphericalInvalidState", {0, 0, 2}, 2}},
                                             {0, 0, 1}}}));
  EXPECT_LT(length(cloud->position(0) - Vec3d{0, 2, 1}), 1e-6);
  EXPECT_LT(length(cloud->position(1) - Vec3d{-std::sqrt(12), 0, 3}), 1e-6);
  EXPECT_EQ(cloud->finitePoints, 2);
}

TEST(E57, NamesDamage) {
  const std::string whole = e57File({{e57Triple("cartesian", {{1, 2, 3}, {4, 5, 6}})}});
  const auto with = [&](const std::string& old, const std::string& text) {
    return std::string(whole).replace(whole.find(old), old.size(), text);
  };
  for (const auto& [bytes, cause] :
       {std::pair(with("cartesianX", "cartesianQ"), "checksum"),
        {withE57Checksums(with("cartesianX", "cartesianQ")), "neither Cartesian nor spherical"},
        {withE57Checksums(with("recordCount=\"2\"", "recordCount=\"9\"")), "truncated"},
        {whole.substr(0, whole.size() - 1), "truncated"},
        {e57File({}), "no scan"}})
    EXPECT_THAT(messageOf<Error>([&, &file = bytes] { openBytes(file); }),
                testing::AllOf(HasSubstr("a.e57: "), HasSubstr(cause)));
}

}  // namespace
}  // namespace voxelscope::test
