#pragma once

#include "core/lab/simulator/memory.hpp"

#include <map>
#include <span>

namespace voxelscope::simulator {

/// One lane's part in a request.
struct LaneAccess {
  std::uint32_t lane;
  const Region* region;
  std::size_t offset;
};

/// Counts what warps do, by source line.
class Counters {
public:
  explicit Counters(const CodeMap& code) : m_code(code) {}

  void countStep(Site site, std::size_t lanes);
  /// `warp` is numbered across the launch. `alignment` is what the compiler knows of the address.
  void countRequest(std::uint32_t warp, Site site, Access kind, std::size_t bytes, std::size_t alignment,
                    std::span<const LaneAccess> lanes);
  void collect(Trial& trial);

private:
  bool repeatsLoad(std::uint32_t warp, Access kind, std::size_t bytes, std::span<const LaneAccess> lanes);
  void countSectors(LineCounts& counts, Access kind, std::size_t bytes, std::span<const LaneAccess> lanes);
  void countConflicts(LineCounts& counts, std::size_t bytes, std::span<const LaneAccess> lanes);
  void keep(std::uint32_t warp, int line, Access kind, std::size_t bytes, std::span<const LaneAccess> lanes);

  const CodeMap& m_code;
  std::map<int, LineCounts> m_lines;
  /// The turns and the active lanes of each basic block.
  std::unordered_map<Site, std::pair<std::uint64_t, std::uint64_t>> m_blocks;
  std::map<std::uint32_t, std::vector<WarpRequest>> m_requests;
  std::size_t m_kept = 0;
  /// A digest of each load since the last store, within one basic block.
  std::vector<std::uint64_t> m_recentLoads;
  std::vector<std::uintptr_t> m_scratch;
};

}  // namespace voxelscope::simulator
