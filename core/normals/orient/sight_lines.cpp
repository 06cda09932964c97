#include "core/normals/orient/sight_lines.hpp"

namespace voxelscope {
namespace {

/// In spacings. A column this wide hardly ever passes between the voxels of a surface.
constexpr float kColumnWidth = 2;
constexpr float kDepthStep = 0.5;
/// In spacings, along the normal. What is nearer than this is the voxel's own surface.
constexpr float kOwnThickness = 0.8F;
constexpr float kLeastIncidence = 0.4F;

}  // namespace

SightLines::SightLines(std::span<const Voxel> voxels, double spacing)
    : m_voxels(voxels), m_spacing(static_cast<float>(spacing)) {
  for (std::uint32_t i = 0; i < voxels.size(); ++i) {
    if (voxels[i].hasNormal()) m_members.push_back(i);
  }
  m_cells.resize(voxels.size());
  m_order.resize(m_members.size());
}

Cell SightLines::cellOf(std::uint32_t voxel) const {
  constexpr float kFarthest = 0x1p29F;
  Cell cell{};
  for (int axis = 0; axis < 3; ++axis) {
    const float place = dot(m_voxels[voxel].centroid, m_axes[axis]);
    cell[axis] = static_cast<std::int32_t>(std::floor(std::fmin(std::fmax(place, -kFarthest), kFarthest)));
  }
  return cell;
}

void SightLines::lookAlong(Vec3f direction) {
  if (m_members.empty()) return;
  const Vec3f across = perpendicular(direction);
  m_direction = direction;
  m_axes = {direction / (kDepthStep * m_spacing), across / (kColumnWidth * m_spacing),
            cross(direction, across) / (kColumnWidth * m_spacing)};

  const Chunks chunks = Chunks::perThread(m_members.size(), 8192);
  std::vector<CellBox> boxes(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    CellBox box;
    for (std::size_t i = begin; i < end; ++i) box.add(m_cells[m_members[i]] = cellOf(m_members[i]));
    boxes[chunk] = box;
  });
  CellBox bounds;
  for (const CellBox& box : boxes) bounds.add(box);

  const CellKey key(bounds);
  m_sorter.reset(m_members.size());
  parallelForItems(m_members.size(),
                   [&](std::size_t i) { m_sorter.put(i, m_members[i], m_cells[m_members[i]], key); });
  m_sorter.sort(key, [&](std::uint32_t voxel) { return m_cells[voxel]; });

  std::vector<std::vector<std::uint32_t>> starts(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Cell cell = m_cells[m_order[i] = m_sorter.item(i)];
      const Cell before = i > 0 ? m_cells[m_sorter.item(i - 1)] : cell;
      if (i == 0 || cell.y != before.y || cell.z != before.z) starts[chunk].push_back(i);
    }
  });
  m_starts.clear();
  for (const auto& part : starts) m_starts.insert(m_starts.end(), part.begin(), part.end());
  m_starts.push_back(m_members.size());
}

Cell SightLines::placeOf(Column column) const {
  return {m_cells[column[0]].y, m_cells[column[0]].z, 0};
}

std::optional<Sight> SightLines::sightOf(Column column, std::size_t place) const {
  const Voxel& voxel = m_voxels[column[place]];
  const float incidence = dot(voxel.normal, m_direction);
  if (std::abs(incidence) < kLeastIncidence) return std::nullopt;

  // Points far finer than the spacing could otherwise make this quadratic.
  constexpr std::ptrdiff_t kMostSingleSteps = 32;
  const auto look = [&](std::ptrdiff_t way, Vec3f side) {
    std::ptrdiff_t step = 1;
    for (std::ptrdiff_t steps = 1, at = static_cast<std::ptrdiff_t>(place) + way;
         at >= 0 && at < std::ssize(column); at += way * step, ++steps) {
      const Vec3f offset = m_voxels[column[at]].centroid - voxel.centroid;
      if (dot(offset, side) > kOwnThickness * m_spacing) return length(offset);
      if (steps > kMostSingleSteps) step *= 2;
    }
    return INFINITY;
  };
  const std::ptrdiff_t forwards = incidence > 0 ? 1 : -1;
  return Sight{look(forwards, voxel.normal), look(-forwards, -voxel.normal)};
}

std::array<Vec3f, 13> linesAround(Vec3f up) {
  // Turned a little, so that the lines do not run along the walls of a scene that is square to its axes.
  const Vec3f east = normalized(perpendicular(up) + cross(up, perpendicular(up)) * 0.2F);
  const Vec3f north = cross(up, east);
  std::array<Vec3f, 13> lines{up,
                              up + east,
                              up - east,
                              up + north,
                              up - north,
                              up + east + north,
                              up + east - north,
                              up - east + north,
                              up - east - north,
                              east,
                              north,
                              east + north,
                              east - north};
  for (Vec3f& line : lines) line = normalized(line);
  return lines;
}

}  // namespace voxelscope
