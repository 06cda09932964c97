#pragma once

#include "core/cloud/raw_cloud.hpp"
#include "core/normals/report/report.hpp"
#include "kernels/gpu.hpp"

#include <gmock/gmock.h>

namespace voxelscope {

template <class T>
std::ostream& operator<<(std::ostream& out, Vec3<T> v) {
  return out << testing::PrintToString(std::vector{v.x, v.y, v.z});
}

namespace test {

using Points = std::vector<Vec3f>;

CloudPtr cloudOf(const Points& points, Vec3d viewpoint = {});
CloudPtr cloudOfDoubles(const std::vector<Vec3d>& positions, Vec3d viewpoint = {});

/// `side` x `side` points from `corner`, in steps of `u` and `v`.
Points grid(Vec3f corner, Vec3f u, Vec3f v, int side);
Points sphere(Vec3f centre, float radius, int count, std::uint64_t seed);
/// A wavy sheet, a wire, a solid clump and stray points on both sides of zero, about 2 m across: every status
/// occurs.
Points mixedScene(int count, std::uint64_t seed);
Points shuffled(Points points, std::uint64_t seed);

NormalsResultPtr normalsOf(const std::string& backend, const CloudPtr& cloud,
                           const NormalsSettings& settings);

/// All but auto, which weighs its neighbours and has tests of its own.
inline constexpr auto kPlainMethods = std::span(kMethods).first<static_cast<std::size_t>(Method::Auto)>();

/// With 12 neighbours, a growth of 0.05 and 3 scales.
NormalsSettings settingsFor(Method method, double voxel, double radius);

NormalsSide sideOf(const std::string& name, const NormalsSettings& settings);
/// Answered, and timed once.
NormalsReport reportOn(const CloudPtr& cloud, const NormalsSide& a, const NormalsSide& b,
                       bool sameCentroids = false);

testing::AssertionResult sameBits(const NormalsResult& a, const NormalsResult& b);

/// Tests that take a backend's name. They are skipped, with the reason, where it is unavailable.
class BackendTest : public testing::TestWithParam<std::string> {
protected:
  void SetUp() override;
  static NormalsResultPtr run(const CloudPtr& cloud, const NormalsSettings& settings) {
    return normalsOf(GetParam(), cloud, settings);
  }
  static bool isPcl() { return GetParam().starts_with("pcl"); }
};

std::string backendTestName(const testing::TestParamInfo<std::string>& info);

}  // namespace test
}  // namespace voxelscope
