#pragma once

#include "core/geometry/cell_sorter.hpp"
#include "core/normals/orient/sight.hpp"

#include <array>
#include <optional>
#include <span>

namespace voxelscope {

/// Looks through voxels along parallel lines. It sorts them into narrow columns, which finds what lies in
/// front of and behind every one of them in one pass, with no rays to cast.
class SightLines {
public:
  /// The voxels of one column, by their indices, along the direction.
  using Column = std::span<const std::uint32_t>;

  /// `spacing` is the distance between neighbours on a surface. Those without a normal are left out.
  SightLines(std::span<const Voxel> voxels, double spacing);

  /// `direction` has unit length.
  void lookAlong(Vec3f direction);

  std::size_t columns() const { return m_starts.size() - 1; }
  Column column(std::size_t index) const {
    return Column(m_order).subspan(m_starts[index], m_starts[index + 1] - m_starts[index]);
  }
  /// Its place across the direction, in x and y, counted in columns.
  Cell placeOf(Column column) const;

  /// For the voxel at `place` in the column. The front is the side that its normal points to. Nothing if the
  /// line runs too nearly along its surface to tell.
  std::optional<Sight> sightOf(Column column, std::size_t place) const;

  /// Calls `visit(voxel, sight)` for those of one column that have a sight.
  template <class Visit>
  void forEachSight(std::size_t index, const Visit& visit) const {
    const Column voxels = column(index);
    for (std::size_t place = 0; place < voxels.size(); ++place) {
      if (const auto sight = sightOf(voxels, place)) visit(voxels[place], *sight);
    }
  }

private:
  std::span<const Voxel> m_voxels;
  float m_spacing;
  SightColumns m_columns;
  Buffer<std::uint32_t> m_members;
  Buffer<Cell> m_cells;
  CellSorter m_sorter;
  Buffer<std::uint32_t> m_order;
  std::vector<std::uint32_t> m_starts{0};
};

/// Thirteen lines spread over all directions: `up`, eight that slant upwards, and then four level ones.
std::array<Vec3f, 13> linesAround(Vec3f up);
inline constexpr std::size_t kRisingLines = 9;

}  // namespace voxelscope
