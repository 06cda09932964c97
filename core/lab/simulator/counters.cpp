#include "core/lab/simulator/counters.hpp"

#include "core/base/random.hpp"

#include <algorithm>

namespace voxelscope::simulator {
namespace {

constexpr std::size_t kBanks = 32;
constexpr std::size_t kBankBytes = 4;
constexpr std::size_t kMostKeptOfAWarp = 32;
constexpr std::size_t kMostKept = 16384;

std::uintptr_t addressOf(const LaneAccess& access) {
  return reinterpret_cast<std::uintptr_t>(access.region->start) + access.offset;
}

void keepDistinct(std::vector<std::uintptr_t>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// A GPU moves a struct such as uchar3 or float3 in pieces of its alignment. Of a struct the compiler tells
/// the size alone, so the pieces are the largest that its size and place allow, up to a word.
std::size_t pieceBytes(std::size_t bytes, std::size_t alignment, std::span<const LaneAccess> lanes) {
  if (alignment > 1) return std::min(alignment, bytes);
  std::size_t bits = bytes | kBankBytes;
  for (const LaneAccess& access : lanes) bits |= access.offset;
  return bits & -bits;
}

}  // namespace

void Counters::countStep(Site site, std::size_t lanes) {
  m_recentLoads.clear();
  auto& [turns, active] = m_blocks[site];
  ++turns;
  active += lanes;
}

// No compiler loads the same value twice in a row, though the source may name it twice.
bool Counters::repeatsLoad(std::uint32_t warp, Access kind, std::size_t bytes,
                           std::span<const LaneAccess> lanes) {
  if (kind != Access::Load) {
    m_recentLoads.clear();
    return false;
  }
  std::uint64_t digest = scramble(warp) + bytes;
  for (const LaneAccess& access : lanes)
    digest = scramble(digest + addressOf(access) * kWarpLanes + access.lane);
  if (std::ranges::count(m_recentLoads, digest) > 0) return true;
  m_recentLoads.push_back(digest);
  return false;
}

void Counters::countRequest(std::uint32_t warp, Site site, Access kind, std::size_t bytes,
                            std::size_t alignment, std::span<const LaneAccess> lanes) {
  if (repeatsLoad(warp, kind, bytes, lanes)) return;
  const int line = m_code.lineOf(site);
  const std::size_t piece = pieceBytes(bytes, alignment, lanes);
  for (const Region::Space space : {Region::Space::Argument, Region::Space::Shared}) {
    std::array<LaneAccess, kWarpLanes> kept{};
    const auto inSpace = [space](const LaneAccess& access) { return access.region->space == space; };
    const std::span part(kept.begin(), std::ranges::copy_if(lanes, kept.begin(), inSpace).out);
    for (std::size_t done = 0; done < bytes && !part.empty(); done += piece) {
      if (space == Region::Space::Shared) {
        countConflicts(m_lines[line], piece, part);
      } else {
        countSectors(m_lines[line], kind, piece, part);
        keep(warp, line, kind, piece, part);
      }
      for (LaneAccess& access : part) access.offset += piece;
    }
  }
}

void Counters::countSectors(LineCounts& counts, Access kind, std::size_t bytes,
                            std::span<const LaneAccess> lanes) {
  m_scratch.resize(lanes.size());
  std::ranges::transform(lanes, m_scratch.begin(), addressOf);
  keepDistinct(m_scratch);
  counts.askedBytes += bytes * m_scratch.size();
  // An aligned piece lies within one sector.
  for (std::uintptr_t& address : m_scratch) address /= kSectorBytes;
  keepDistinct(m_scratch);
  ++counts.requests;
  (kind == Access::Load ? counts.loadSectors : counts.storeSectors) += m_scratch.size();
  if (kind == Access::Load) counts.loadedBytes += bytes * lanes.size();
}

// A pass serves 128 bytes, so accesses of 8 bytes go by half warps and those of 16 by quarters.
void Counters::countConflicts(LineCounts& counts, std::size_t bytes, std::span<const LaneAccess> lanes) {
  const std::size_t lanesInAPass = kBanks * kBankBytes / std::max(bytes, kBankBytes);
  ++counts.sharedRequests;
  for (std::size_t first = 0; first < kWarpLanes; first += lanesInAPass) {
    m_scratch.clear();
    for (const LaneAccess& access : lanes) {
      if (access.lane - first < lanesInAPass) m_scratch.push_back(addressOf(access) / kBankBytes);
    }
    // Lanes that want the same word share one read of it.
    keepDistinct(m_scratch);
    std::array<std::size_t, kBanks> words{};
    for (const std::uintptr_t word : m_scratch) ++words.at(word % kBanks);
    counts.bankConflicts += std::max<std::size_t>(std::ranges::max(words), 1) - 1;
  }
}

void Counters::keep(std::uint32_t warp, int line, Access kind, std::size_t bytes,
                    std::span<const LaneAccess> lanes) {
  if (m_kept == kMostKept || m_requests[warp].size() == kMostKeptOfAWarp) return;
  const Region* region = lanes.front().region;
  WarpRequest request{warp,
                      line,
                      static_cast<std::uint32_t>(region->argument),
                      static_cast<std::uint32_t>(bytes),
                      kind == Access::Load ? 0U : 1U,
                      {}};
  request.offsets.fill(-1);
  for (const LaneAccess& access : lanes) {
    if (access.region == region) request.offsets.at(access.lane) = static_cast<std::int32_t>(access.offset);
  }
  m_requests[warp].push_back(request);
  ++m_kept;
}

void Counters::collect(Trial& trial) {
  for (const auto& [site, block] : m_blocks) {
    for (const int line : m_code.linesOfBlock(site)) {
      m_lines[line].turns += block.first;
      m_lines[line].activeLanes += block.second;
    }
  }
  for (auto& [line, counts] : m_lines) {
    counts.line = line;
    trial.lines.push_back(counts);
  }
  for (const auto& [warp, requests] : m_requests)
    trial.requests.insert(trial.requests.end(), requests.begin(), requests.end());
}

}  // namespace voxelscope::simulator
