#include "core/normals/orient/coarse_scene.hpp"

#include "core/base/share.hpp"
#include "core/normals/orient/coarse_surface.hpp"
#include "core/normals/orient/sight_lines.hpp"

#include <numbers>
#include <set>

namespace voxelscope {
namespace {

// Cosines, of 18, 11 and 80 degrees.
constexpr float kRoughlyParallel = 0.95F;
constexpr float kParallel = 0.98F;

constexpr float kSquare = 0.17F;
// Curvatures.
constexpr float kRough = 0.05F;
constexpr float kFlat = 0.01F;

}  // namespace

template <class Test>
double CoarseScene::shareWhere(const Test& test) const {
  return shareOf(std::ranges::count_if(m_voxels, test), m_voxels.size());
}

CoarseScene::CoarseScene(const Cloud& cloud, const CloudSurvey& survey, const Task& task) : m_task(task) {
  constexpr double kSampled = 150'000;
  constexpr std::size_t kMostVoxels = 40'000;
  constexpr double kWidestSpacing = 1e15;
  if (!(survey.spacing > 0)) return;
  const double drawn = std::min(1.0, kSampled / static_cast<double>(cloud.finitePoints));
  std::vector<Vec3f> points = drawSubset(cloud.points, drawn);
  const Vec3d margin = Vec3d{1, 1, 1} * (0.1 * length(survey.bulk.size()));
  const Box<double> around{survey.bulk.min - margin, survey.bulk.max + margin};
  std::erase_if(points, [&](Vec3f point) { return !around.contains(point.as<double>()); });

  const auto coarsen = [&](double spacing) {
    m_spacing = std::clamp(spacing, 1e-9, kWidestSpacing);
    m_voxels = coarseSurface(points, m_spacing, 2.5, task);
  };
  coarsen(1.3 * survey.spacing / std::sqrt(drawn));
  while (m_voxels.size() > kMostVoxels && m_spacing < kWidestSpacing)
    coarsen(1.1 * m_spacing * std::sqrt(shareOf(m_voxels.size(), kMostVoxels)));
  // Noise is gone at a larger scale. Foliage stays rough.
  while (isRough() && m_voxels.size() > kMostVoxels / 8 && m_spacing < kWidestSpacing)
    coarsen(1.5 * m_spacing);
  std::erase_if(m_voxels, [](const Voxel& voxel) { return !voxel.hasNormal(); });
}

bool CoarseScene::isRough() const {
  return shareWhere([](const Voxel& voxel) { return voxel.curvature > kRough; }) > 0.4;
}

std::pair<double, double> CoarseScene::spanAlong(Vec3f direction) const {
  std::vector<float> places(m_voxels.size());
  std::ranges::transform(m_voxels, places.begin(),
                         [&](const Voxel& voxel) { return dot(voxel.centroid, direction); });
  const auto ranked = [&](std::size_t rank) {
    std::nth_element(places.begin(), places.begin() + static_cast<std::ptrdiff_t>(rank), places.end());
    return places[rank];
  };
  return {ranked(places.size() / 50), ranked(places.size() - 1 - places.size() / 50)};
}

double CoarseScene::sizeAlong(Vec3f direction) const {
  const auto [low, high] = spanAlong(direction);
  return high - low;
}

std::pair<double, double> CoarseScene::widthsAcross(Vec3f up) const {
  const Vec3f east = perpendicular(up);
  std::array<double, 32> widths{};
  parallelFor(widths.size(), [&](std::size_t step) {
    const float angle = std::numbers::pi_v<float> * static_cast<float>(step) / widths.size();
    widths[step] = sizeAlong(east * std::cos(angle) + cross(up, east) * std::sin(angle));
  });
  return {std::ranges::min(widths), std::ranges::max(widths)};
}

Footprint CoarseScene::footprint(Vec3f direction) const {
  m_task.throwIfCancelled();
  SightLines lines(m_voxels, m_spacing);
  lines.lookAlong(direction);
  std::set<Cell, CellOrder> occupied;
  for (std::size_t i = 0; i < lines.columns(); ++i) occupied.insert(lines.placeOf(lines.column(i)));
  const auto isLevel = [&](std::uint32_t voxel) {
    return std::abs(dot(m_voxels[voxel].normal, direction)) > kRoughlyParallel;
  };

  const double half = sizeAlong(direction) / 2;

  std::size_t layered = 0, below = 0, above = 0, roofed = 0, edge = 0, openEdge = 0;
  for (std::size_t i = 0; i < lines.columns(); ++i) {
    const SightLines::Column column = lines.column(i);
    const auto sight = lines.sightOf(column, 0);
    const bool single = sight && sight->isOpen();
    layered += single ? 0 : 1;
    below += isLevel(column.front()) ? 1 : 0;
    above += isLevel(column.back()) ? 1 : 0;

    const float span = dot(m_voxels[column.back()].centroid - m_voxels[column.front()].centroid, direction);
    roofed += !single && span > half && isLevel(column.front()) && isLevel(column.back()) ? 1 : 0;
    const auto isFree = [&](Cell step) { return !occupied.contains(lines.placeOf(column) + step); };
    if (std::ranges::none_of(std::array<Cell, 4>{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}}, isFree))
      continue;
    ++edge;
    openEdge += single ? 1 : 0;
  }
  const std::size_t all = lines.columns();
  return {shareOf(layered, all), shareOf(below, all), shareOf(above, all), shareOf(roofed, all),
          shareOf(openEdge, edge)};
}

Enclosure CoarseScene::enclosure() const {
  SightLines lines(m_voxels, m_spacing);
  std::vector<int> escapes(m_voxels.size());
  std::size_t sights = 0;
  std::size_t closed = 0;
  Vec3d bulge{};
  const auto add = [&](std::uint32_t voxel, Sight sight) {
    ++sights;
    closed += sight.isOpen() ? 0 : 1;
    const int front = std::isinf(sight.front) ? 1 : 0;
    const int back = std::isinf(sight.back) ? 1 : 0;
    escapes[voxel] += front + back;
    bulge = bulge + m_voxels[voxel].normal.as<double>() * (front - back);
  };
  for (const Vec3f direction : linesAround({0, 0, 1})) {
    m_task.throwIfCancelled();
    lines.lookAlong(direction);
    for (std::size_t i = 0; i < lines.columns(); ++i) lines.forEachSight(i, add);
  }
  return {shareOf(closed, sights), shareOf(std::ranges::count(escapes, 0), escapes.size()),
          bulge / static_cast<double>(std::max<std::size_t>(sights, 1))};
}

double CoarseScene::floorShare(Vec3f up) const {
  const auto [low, high] = spanAlong(up);
  const double top = low + std::max(0.1 * (high - low), m_spacing);
  return shareWhere([&](const Voxel& voxel) {
    return dot(voxel.centroid, up) < top && std::abs(dot(voxel.normal, up)) > kParallel;
  });
}

double CoarseScene::wallShare(Vec3f up) const {
  return shareWhere([&](const Voxel& voxel) { return std::abs(dot(voxel.normal, up)) < 0.3F; });
}

double CoarseScene::flatShare(Vec3f normal, float leastCosine, float mostCosine) const {
  return shareWhere([&](const Voxel& voxel) {
    const float cosine = std::abs(dot(voxel.normal, normal));
    return voxel.curvature < kFlat && cosine >= leastCosine && cosine <= mostCosine;
  });
}

Vec3f CoarseScene::largestFlatPart(std::optional<Vec3f> across) const {
  constexpr std::size_t kTried = 40;
  std::vector<Vec3f> normals;
  for (const Voxel& voxel : m_voxels) {
    if (!across || std::abs(dot(voxel.normal, *across)) < kSquare) normals.push_back(voxel.normal);
  }
  if (normals.empty()) return perpendicular(across.value_or(Vec3f{0, 0, 1}));
  std::array<double, kTried> shares{};
  parallelFor(kTried, [&](std::size_t i) {
    shares[i] = flatShare(normals[i * normals.size() / kTried], kParallel, INFINITY);
  });
  const Vec3f rough = normals[(std::ranges::max_element(shares) - shares.begin()) * normals.size() / kTried];

  Vec3f sum{};
  for (const Vec3f& normal : normals) {
    if (const float cosine = dot(normal, rough); std::abs(cosine) >= kParallel) sum = sum + normal * cosine;
  }
  return normalized(across ? sum - *across * dot(sum, *across) : sum);
}

double CoarseScene::squareShare() const {
  const Vec3f largest = largestFlatPart();
  return std::min(flatShare(largest, kParallel, INFINITY), flatShare(largest, 0, kSquare));
}

std::array<Vec3f, 3> CoarseScene::ownAxes() const {
  const Vec3f first = largestFlatPart();
  const Vec3f second = largestFlatPart(first);
  return {first, second, cross(first, second)};
}

double CoarseScene::alignedShare(Vec3f up) const {
  const Vec3f wall = largestFlatPart(up);
  return shareWhere([&](const Voxel& voxel) {
    const Vec3f along{dot(voxel.normal, up), dot(voxel.normal, wall), dot(voxel.normal, cross(up, wall))};
    return std::max({std::abs(along.x), std::abs(along.y), std::abs(along.z)}) > kRoughlyParallel;
  });
}

}  // namespace voxelscope
