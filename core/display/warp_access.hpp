#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace voxelscope {

/// Memory moves in aligned pieces of this many bytes.
inline constexpr std::size_t kSectorBytes = 32;
inline constexpr std::uint32_t kWarpLanes = 32;

/// One load or store, by all threads of a warp together.
struct WarpAccess {
  struct Sector {
    std::size_t index;
    /// A bit for each byte that the warp asks for, and for each that the pixel's own thread does.
    std::uint32_t asked = 0;
    std::uint32_t own = 0;
  };

  std::string name;
  bool stores = false;
  std::size_t bytesPerThread = 0;
  /// In the order of their addresses.
  std::vector<Sector> sectors = {};

  /// Adds the bytes that one thread asks for.
  void add(std::size_t address, bool own);
  std::size_t askedBytes() const;
};

std::size_t sectorsOf(std::span<const WarpAccess> accesses);
/// Of the bytes in those sectors, the share that was asked for.
double usedShareOf(std::span<const WarpAccess> accesses);

}  // namespace voxelscope
