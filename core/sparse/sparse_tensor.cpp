#include "core/sparse/sparse_tensor.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {

SparseTensorPtr makeSparseTensor(SiteSpace space, SitesPtr sites, Tensor features) {
  return std::make_shared<const SparseTensor>(
      SparseTensor{space, std::move(sites), std::make_shared<const Tensor>(std::move(features))});
}

std::optional<std::size_t> SiteIndex::build(std::span<const Site> sites) {
  m_slots.assign(SiteTable::slotsFor(sites.size()), kNoRow);
  m_table = {sites.data(), m_slots.data(), static_cast<std::uint32_t>(m_slots.size() - 1)};
  for (std::size_t row = 0; row < sites.size(); ++row) {
    std::int32_t& slot = m_slots[m_table.slotOf(sites[row])];
    if (slot != kNoRow) return row;
    slot = static_cast<std::int32_t>(row);
  }
  return std::nullopt;
}

void checkSites(std::span<const Site> sites, const SiteSpace& space) {
  if (sites.size() > kMostSites) throw Error("there are over " + formatCount(kMostSites, "site"));
  for (std::size_t row = 0; row < sites.size(); ++row) {
    if (!space.contains(sites[row]))
      throw Error(fmt::format("row {}, (batch, z, y, x) = {}, is out of range for the shape {}", row,
                              siteText(sites[row]), zyxText(space.shape)));
  }
  SiteIndex index;
  if (const auto row = index.build(sites))
    throw Error(fmt::format("rows {} and {} are duplicates: both are (batch, z, y, x) = {}",
                            index.find(sites[*row]), *row, siteText(sites[*row])));
}

std::string siteText(Site site) {
  return fmt::format("({}, {}, {}, {})", site.batch, site.z, site.y, site.x);
}

std::string zyxText(Vec3i size, std::string_view separator) {
  return fmt::format("{1}{0}{2}{0}{3}", separator, size.z, size.y, size.x);
}

Vec3i parseZyx(std::string_view text, std::string_view what) {
  const std::vector<std::string_view> words = split(text, ',');
  Vec3i size{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto value = parseCount(trimmed(words[words.size() == 3 ? 2 - axis : 0]));
    if (!value || *value > kMostCellsAlong || (words.size() != 1 && words.size() != 3))
      throw UsageError(fmt::format("{} takes one whole number, or three as Z,Y,X, up to {}, and not {}", what,
                                   formatCount(kMostCellsAlong), inQuotes(text)));
    size[axis] = static_cast<std::int32_t>(*value);
  }
  return size;
}

Vec3i parseShape(std::string_view text) {
  const Vec3i shape = parseZyx(text, "a shape");
  if (split(text, ',').size() != 3 || std::min({shape.x, shape.y, shape.z}) == 0)
    throw UsageError("a shape is three sizes above 0, as Z,Y,X, and not " + inQuotes(text));
  return shape;
}

std::string shortZyxText(Vec3i size) {
  return size.x == size.y && size.y == size.z ? std::to_string(size.x) : zyxText(size, ",");
}

}  // namespace voxelscope
