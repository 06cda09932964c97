#include "core/display/warp_access.hpp"

#include <algorithm>
#include <bit>

namespace voxelscope {

void WarpAccess::add(std::size_t address, bool own) {
  for (std::size_t byte = address; byte < address + bytesPerThread; ++byte) {
    auto sector = std::ranges::lower_bound(sectors, byte / kSectorBytes, {}, &Sector::index);
    if (sector == sectors.end() || sector->index != byte / kSectorBytes)
      sector = sectors.insert(sector, {byte / kSectorBytes});
    sector->asked |= 1U << byte % kSectorBytes;
    if (own) sector->own |= 1U << byte % kSectorBytes;
  }
}

std::size_t WarpAccess::askedBytes() const {
  std::size_t bytes = 0;
  for (const Sector& sector : sectors) bytes += std::popcount(sector.asked);
  return bytes;
}

std::size_t sectorsOf(std::span<const WarpAccess> accesses) {
  std::size_t count = 0;
  for (const WarpAccess& access : accesses) count += access.sectors.size();
  return count;
}

double usedShareOf(std::span<const WarpAccess> accesses) {
  std::size_t bytes = 0;
  for (const WarpAccess& access : accesses) bytes += access.askedBytes();
  return static_cast<double>(bytes) / static_cast<double>(kSectorBytes * sectorsOf(accesses));
}

}  // namespace voxelscope
