#include "tests/core/normals/truth.hpp"

#include <map>
#include <numbers>

namespace voxelscope::test {
namespace {

using Matrix = std::array<std::array<long double, 3>, 3>;

struct Eigenpair {
  long double value;
  Vec3d vector;
};

/// Jacobi rotations in extended precision. Ascending.
std::array<Eigenpair, 3> decompose(Matrix a) {
  Matrix v{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  for (int step = 0; step < 24; ++step) {
    const int p = step % 3;
    const int q = (step + 1) % 3;
    if (a[p][q] == 0) continue;
    const long double angle = std::atan(2 * a[p][q] / (a[q][q] - a[p][p])) / 2;
    const auto turn = [c = std::cos(angle), s = std::sin(angle)](long double& x, long double& y) {
      std::tie(x, y) = std::pair(c * x - s * y, s * x + c * y);
    };
    for (int k = 0; k < 3; ++k) turn(a[k][p], a[k][q]);
    for (int k = 0; k < 3; ++k) turn(a[p][k], a[q][k]);
    for (int k = 0; k < 3; ++k) turn(v[p][k], v[q][k]);
  }
  std::array<Eigenpair, 3> pairs{};
  for (int k = 0; k < 3; ++k) pairs[k] = {a[k][k], Vec3<long double>{v[k][0], v[k][1], v[k][2]}.as<double>()};
  std::sort(pairs.begin(), pairs.end(),
            [](const Eigenpair& x, const Eigenpair& y) { return x.value < y.value; });
  return pairs;
}

Matrix scatterOf(const std::vector<Vec3d>& points) {
  Vec3d mean{};
  for (const Vec3d& point : points) mean = mean + point / static_cast<double>(points.size());
  Matrix scatter{};
  for (const Vec3d& point : points) {
    const Vec3d d = point - mean;
    for (int k = 0; k < 9; ++k) scatter[k / 3][k % 3] += d[k / 3] * d[k % 3];
  }
  return scatter;
}

std::vector<Vec3d> offsetsWithin(double radius, double most, const Voxel& voxel,
                                 const NormalsResult& result) {
  const auto limit = static_cast<float>(radius * radius);
  std::multimap<float, Vec3d> found;
  const Voxel* end = result.voxels.data() + result.voxels.size();
  for (const Voxel* other = result.voxels.data(); other != end; ++other) {
    const float x = other->centroid.x - voxel.centroid.x;
    const float y = other->centroid.y - voxel.centroid.y;
    const float z = other->centroid.z - voxel.centroid.z;
    const float squared = x * x + y * y + z * z;
    if (squared >= limit || (static_cast<double>(found.size()) == most && squared >= found.rbegin()->first))
      continue;
    found.emplace(squared, other->centroid.as<double>() - voxel.centroid.as<double>());
    if (static_cast<double>(found.size()) > most) found.erase(std::prev(found.end()));
  }
  std::vector<Vec3d> offsets;
  for (const auto& [squared, offset] : found) offsets.push_back(offset);
  return offsets;
}

/// Where two scales are equally planar to within rounding, the voxel's own choice stands.
std::vector<Vec3d> offsetsAtBestScale(const Voxel& voxel, const NormalsResult& result) {
  const NormalsSettings& settings = result.settings;
  std::vector<Vec3d> offsets;
  std::map<long double, std::vector<Vec3d>> sound;
  for (int scale = 0; scale < settings.scales; ++scale) {
    offsets = offsetsWithin(settings.radius * std::pow(settings.scaleStep, scale), INFINITY, voxel, result);
    const auto [l0, l1, l2] = decompose(scatterOf(offsets));
    if (offsets.size() >= 8 && l1.value - l0.value > 0.01 * l2.value)
      sound[l0.value / (l0.value + l1.value + l2.value) - (offsets.size() == voxel.neighbours() ? 1e-6 : 0)] =
          offsets;
  }
  return sound.empty() ? offsets : sound.begin()->second;
}

std::vector<Vec3d> offsetsOfNeighbours(const Voxel& voxel, const NormalsResult& result) {
  const NormalsSettings& settings = result.settings;
  const double grown = settings.radius + settings.growth * length(result.position(voxel) - result.viewpoint);
  switch (settings.method) {
    case Method::Nearest: return offsetsWithin(INFINITY, settings.neighbours, voxel, result);
    case Method::Capped: return offsetsWithin(settings.radius, settings.neighbours, voxel, result);
    case Method::Growing:
      return offsetsWithin(std::min(grown, 10 * settings.radius), INFINITY, voxel, result);
    case Method::MultiScale: return offsetsAtBestScale(voxel, result);
    default: return offsetsWithin(settings.radius, INFINITY, voxel, result);
  }
}

void expectTrueNormal(const Voxel& voxel, const NormalsResult& result, double degrees) {
  const std::vector<Vec3d> neighbours = offsetsOfNeighbours(voxel, result);
  ASSERT_EQ(voxel.neighbours(), neighbours.size());
  if (neighbours.size() < 3) {
    EXPECT_EQ(voxel.status(), Status::None);
    EXPECT_TRUE(std::isnan(voxel.normal.x) && std::isnan(voxel.normal.y) && std::isnan(voxel.normal.z) &&
                std::isnan(voxel.curvature));
    return;
  }
  const auto [l0, l1, l2] = decompose(scatterOf(neighbours));
  const auto gap = static_cast<double>((l1.value - l0.value) / l2.value);
  if (std::abs(gap - 0.01) < 1e-5) return;
  ASSERT_EQ(voxel.status(), gap > 0.01 ? Status::Ok : Status::Unstable);
  if (voxel.status() != Status::Ok) return;

  const Vec3d normal = voxel.normal.as<double>();
  EXPECT_NEAR(length(normal), 1, 1e-6);
  EXPECT_LE(length(cross(normal, l0.vector)) * 180 / std::numbers::pi, degrees);
  if (!result.library.starts_with("Open3D")) {
    EXPECT_NEAR(voxel.curvature, static_cast<double>(l0.value / (l0.value + l1.value + l2.value)),
                degrees / 100);
  }
  const Orientation& facing = result.settings.orientation;
  EXPECT_GE(dot(normal, facing.kind == Orientation::Kind::Axis
                            ? facing.vector
                            : normalized(result.viewpoint - result.position(voxel))),
            -1e-6);
}

}  // namespace

void expectTrueVoxels(const Points& points, const NormalsResult& result, double tolerance) {
  const float inverse = 1.0F / static_cast<float>(result.settings.voxel);
  std::map<std::array<float, 3>, std::pair<Vec3d, std::uint32_t>> cells;
  for (const Vec3f& p : points) {
    if (!std::isfinite(p.x + p.y + p.z)) continue;
    auto& [sum, count] =
        cells[{std::floor(p.z * inverse), std::floor(p.y * inverse), std::floor(p.x * inverse)}];
    sum = sum + p.as<double>();
    ++count;
  }
  ASSERT_EQ(result.voxels.size(), cells.size());
  auto voxel = result.voxels.begin();
  for (const auto& [index, contents] : cells) {
    ASSERT_EQ(
        (Vec3f{indexFromCell(voxel->cell.x), indexFromCell(voxel->cell.y), indexFromCell(voxel->cell.z)}),
        (Vec3f{index[2], index[1], index[0]}));
    ASSERT_EQ(voxel->points, contents.second);
    const Vec3d mean = contents.first / contents.second;
    ASSERT_LE(length(result.position(*voxel) - mean), tolerance * std::max(1.0, length(mean))) << mean;
    ++voxel;
  }
}

void expectTrueNormals(const NormalsResult& result, double degrees) {
  for (const Voxel& voxel : result.voxels) {
    expectTrueNormal(voxel, result, degrees);
    ASSERT_FALSE(testing::Test::HasFailure()) << "at the voxel " << voxel.centroid;
  }
}

}  // namespace voxelscope::test
