#include "tests/support/clouds.hpp"

#include "core/base/random.hpp"
#include "core/normals/traits.hpp"

namespace voxelscope::test {
namespace {

template <class T>
CloudPtr fromPositions(const std::vector<Vec3<T>>& positions, Vec3d viewpoint) {
  RawCloud raw;
  raw.positions = Buffer<Vec3<T>>(positions.begin(), positions.end());
  raw.viewpoint = viewpoint;
  raw.sources = {{"test", "test", positions.size()}};
  return std::make_shared<const Cloud>(localise(std::move(raw)));
}

}  // namespace

CloudPtr cloudOf(const Points& points, Vec3d viewpoint) {
  return fromPositions(points, viewpoint);
}

CloudPtr cloudOfDoubles(const std::vector<Vec3d>& positions, Vec3d viewpoint) {
  return fromPositions(positions, viewpoint);
}

Points grid(Vec3f corner, Vec3f u, Vec3f v, int side) {
  Points points;
  for (int j = 0; j < side; ++j) {
    for (int i = 0; i < side; ++i)
      points.push_back(corner + u * static_cast<float>(i) + v * static_cast<float>(j));
  }
  return points;
}

Points sphere(Vec3f centre, float radius, int count, std::uint64_t seed) {
  Random random(seed);
  Points points(count);
  for (Vec3f& point : points)
    point = centre + normalized(Vec3f{random.gaussian(), random.gaussian(), random.gaussian()}) * radius;
  return points;
}

Points mixedScene(int count, std::uint64_t seed) {
  Random random(seed);
  Points points;
  for (int i = 0; i < count; ++i) {
    const Vec3f p{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    if (i % 100 == 0) {
      points.push_back(p * 1.3F);
    } else if (i % 10 == 1) {
      points.push_back(Vec3f{p.x, 0.3F * p.x - 0.2F, 0.9F} + p * 0.001F);
    } else if (i % 10 == 2) {
      points.push_back(Vec3f{-0.5F, 0.5F, -0.7F} + p * 0.15F);
    } else {
      points.push_back({p.x, p.y, 0.1F + 0.2F * std::sin(3 * p.x) * std::cos(2 * p.y) + 0.004F * p.z});
    }
  }
  return points;
}

Points shuffled(Points points, std::uint64_t seed) {
  Random random(seed);
  for (std::size_t i = points.size(); i > 1; --i) std::swap(points[i - 1], points[random.below(i)]);
  return points;
}

NormalsResultPtr normalsOf(const std::string& backend, const CloudPtr& cloud,
                           const NormalsSettings& settings) {
  return computeNormals(normalsBackends().require(backend), cloud, settings);
}

NormalsSettings settingsFor(Method method, double voxel, double radius) {
  return {.voxel = voxel, .radius = radius, .method = method, .neighbours = 12, .growth = 0.05, .scales = 3};
}

NormalsSide sideOf(const std::string& name, const NormalsSettings& settings) {
  NormalsSide side = parseSide(name, normalsBackends());
  side.settings = settings;
  return side;
}

NormalsReport reportOn(const CloudPtr& cloud, const NormalsSide& a, const NormalsSide& b,
                       bool sameCentroids) {
  NormalsReport report =
      NormalsReport::blank(describeMachine(gpuInfo()), inputOf(cloud, 0), {a, b}, sameCentroids);
  NormalsEvaluator(normalsBackends(), 2).answer(report, {.warmup = 0, .iterations = 1}, {});
  return report;
}

testing::AssertionResult sameBits(const NormalsResult& a, const NormalsResult& b) {
  if (a.voxels.size() != b.voxels.size())
    return testing::AssertionFailure() << a.voxels.size() << " voxels against " << b.voxels.size();
  using Bytes = std::array<char, sizeof(Voxel)>;
  for (std::size_t i = 0; i < a.voxels.size(); ++i) {
    if (std::bit_cast<Bytes>(a.voxels[i]) == std::bit_cast<Bytes>(b.voxels[i])) continue;
    testing::AssertionResult failure = testing::AssertionFailure() << "voxel " << i << " differs:";
    for (const Voxel& v : {a.voxels[i], b.voxels[i]}) {
      failure << "\n  " << v.cell << v.centroid << v.normal << " points " << v.points << " neighbours "
              << v.neighbours();
    }
    return failure;
  }
  return testing::AssertionSuccess();
}

void BackendTest::SetUp() {
  const NormalsBackend& backend = *normalsBackends().find(GetParam());
  if (!backend.available())
    GTEST_SKIP() << (backend.onGpu() ? "GPU test skipped: " : "skipped: ") << backend.unavailable();
}

std::string backendTestName(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param;
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

}  // namespace voxelscope::test
