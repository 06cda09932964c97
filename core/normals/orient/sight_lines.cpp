#include "core/normals/orient/sight_lines.hpp"

namespace voxelscope {

SightLines::SightLines(std::span<const Voxel> voxels, double spacing)
    : m_voxels(voxels), m_spacing(static_cast<float>(spacing)) {
  for (std::uint32_t i = 0; i < voxels.size(); ++i) {
    if (voxels[i].hasNormal()) m_members.push_back(i);
  }
  m_cells.resize(voxels.size());
  m_order.resize(m_members.size());
}

void SightLines::lookAlong(Vec3f direction) {
  if (m_members.empty()) return;
  m_columns = {direction, m_spacing};

  const Chunks chunks = Chunks::perThread(m_members.size(), 8192);
  std::vector<CellBox> boxes(chunks.count());
  chunks.forEach([&](std::size_t chunk, std::size_t begin, std::size_t end) {
    CellBox box;
    for (std::size_t i = begin; i < end; ++i)
      box.add(m_cells[m_members[i]] = m_columns.cellOf(m_voxels[m_members[i]].centroid));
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
  if (!m_columns.canSee(voxel.normal)) return std::nullopt;
  return m_columns.sightOf(voxel.centroid, voxel.normal, [&](std::int64_t steps, Vec3f& other) {
    if (place + steps >= column.size()) return false;
    other = m_voxels[column[place + steps]].centroid;
    return true;
  });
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
