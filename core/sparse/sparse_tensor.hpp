#pragma once

#include "core/base/tensor.hpp"
#include "core/sparse/site.hpp"

#include <optional>
#include <span>

namespace voxelscope {

using SitesPtr = std::shared_ptr<const Buffer<Site>>;

/// Active sites, which are unique and in range, and a row of features for each.
struct SparseTensor {
  SiteSpace space;
  SitesPtr sites;
  /// [sites, channels].
  TensorPtr features;

  std::size_t size() const { return sites->size(); }
  std::size_t channels() const { return features->shape[1]; }
  std::span<const float> row(std::size_t index) const {
    return std::span(features->values).subspan(index * channels(), channels());
  }
};

using SparseTensorPtr = std::shared_ptr<const SparseTensor>;

SparseTensorPtr makeSparseTensor(SiteSpace space, SitesPtr sites, Tensor features);

/// So that an index is exact in float32, a key fits 64 bits and a hash table's slot 32.
inline constexpr std::int32_t kMostCellsAlong = 1 << 24;
inline constexpr double kMostSparseCells = 4e18;
inline constexpr std::size_t kMostSites = std::size_t{1} << 28U;
inline constexpr int kMostChannels = 4096;

/// Finds the row of a site. The sites must outlive it.
class SiteIndex {
public:
  SiteIndex() = default;
  explicit SiteIndex(std::span<const Site> sites) { build(sites); }
  SiteIndex(const SiteIndex&) = delete;
  SiteIndex& operator=(const SiteIndex&) = delete;

  /// Returns the first row that repeats an earlier one, if any does.
  std::optional<std::size_t> build(std::span<const Site> sites);
  /// kNoRow if it is not active.
  std::int32_t find(Site site) const { return m_table.find(site); }

private:
  Buffer<std::int32_t> m_slots;
  SiteTable m_table{};
};

/// Throws Error, naming the row, for a site that is out of range or repeated.
void checkSites(std::span<const Site> sites, const SiteSpace& space);

/// "(0, 3, 20, 7)".
std::string siteText(Site site);
/// "40 x 1600 x 1408", with z first.
std::string zyxText(Vec3i size, std::string_view separator = " x ");
/// Reads "3" or "3,1,1", with z first. Throws UsageError naming `what`.
Vec3i parseZyx(std::string_view text, std::string_view what);
/// The same for a grid, which has three sizes above 0.
Vec3i parseShape(std::string_view text);
/// The reverse of parseZyx().
std::string shortZyxText(Vec3i size);

}  // namespace voxelscope
