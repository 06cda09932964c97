#pragma once

#include "core/base/buffer.hpp"
#include "core/lab/finding.hpp"
#include "core/lab/launch.hpp"

namespace voxelscope {

/// The bytes of each of a kernel's arguments, in their order.
using KernelValues = std::vector<Buffer<std::uint8_t>>;

/// What outputs and shared memory hold before a kernel writes them.
inline constexpr std::uint8_t kGarbageByte = 0xcd;

/// What the simulator counted on one source line. A request is one access by the lanes of a warp together.
struct LineCounts {
  int line = 0;
  /// How often a warp ran code of this line, and how many lanes took part in all.
  std::uint64_t turns = 0;
  std::uint64_t activeLanes = 0;
  /// Of the kernel's arguments. Atomics count as stores.
  std::uint64_t requests = 0;
  std::uint64_t loadSectors = 0;
  std::uint64_t storeSectors = 0;
  /// The different bytes that each request asked for, and the bytes that lanes loaded, repeats included.
  std::uint64_t askedBytes = 0;
  std::uint64_t loadedBytes = 0;
  std::uint64_t sharedRequests = 0;
  /// The further passes that those took, since lanes wanted different words of one bank.
  std::uint64_t bankConflicts = 0;

  std::uint64_t sectors() const { return loadSectors + storeSectors; }
  double sectorUse() const {
    return sectors() == 0 ? 1
                          : static_cast<double>(askedBytes) / static_cast<double>(kSectorBytes * sectors());
  }
  double idleShare() const {
    return turns == 0 ? 0 : 1 - static_cast<double>(activeLanes) / static_cast<double>(kWarpLanes * turns);
  }
  LineCounts& operator+=(const LineCounts& other);
};

/// One request to an argument, for the warp diagram.
struct WarpRequest {
  /// Numbered block after block.
  std::uint32_t warp;
  std::int32_t line;
  std::uint32_t argument;
  std::uint32_t bytes;
  std::uint32_t stores;
  /// In bytes from the start of the argument. An idle lane has -1.
  std::array<std::int32_t, kWarpLanes> offsets;
};

/// Who last wrote an element of an output.
struct ElementWriter {
  static constexpr std::uint32_t kNobody = UINT32_MAX;

  std::uint32_t thread = kNobody;
  std::int32_t line = 0;
};

/// One run of a kernel, at one size.
struct Trial {
  Launch launch;
  /// Inputs as they were given, and outputs as the kernel left them.
  KernelValues values = {};
  /// What the reference made of each output. The other entries are empty.
  KernelValues expected = {};
  /// Whether every thread ran to its end. If not, wrong values say nothing new.
  bool complete = true;

  // The rest comes from the simulator alone.
  std::vector<LineCounts> lines = {};
  /// The first few of each warp, in order of warp.
  Buffer<WarpRequest> requests = {};
  /// For each argument. Empty for one that is no output.
  std::vector<Buffer<ElementWriter>> writers = {};

  LineCounts totals() const;
};

inline constexpr std::string_view kSimulatorBackend = "simulator";
inline constexpr std::string_view kLabGpuBackend = "cuda";

/// What one backend made of a kernel.
struct KernelCheck {
  std::string backend;
  Findings findings = {};
  /// For the exercise's sizes in order, as far as it got.
  std::vector<Trial> trials = {};
  /// The start of what the kernel printed.
  std::string printed = {};
};

}  // namespace voxelscope
