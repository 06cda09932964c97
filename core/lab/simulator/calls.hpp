#pragma once

// How a compiled kernel calls the simulator. Both are compiled with this file, so it includes nothing.
namespace voxelscope::simulator {

/// Where a call came from: its return address, and the caller's stack pointer.
struct Place {
  const void* code;
  const void* stack;
};

/// The last two are atomics too, which a thread may be spinning on.
enum class Access : unsigned char { Load, Store, Atomic, Swap, CompareAndSwap };

/// What each lane of a warp brings to a shuffle, a vote or __syncwarp.
struct Exchange {
  unsigned mask;
  unsigned long long value;
  /// The lane whose value this one needs, or -1.
  int source;
  /// Whether it orders the lanes' memory accesses, as __syncwarp alone does.
  bool orders;
  /// Receives the value of each of the 32 lanes.
  unsigned long long* values;
};

struct Calls {
  /// At the start of each basic block.
  void (*step)(Place);
  /// Just before the access.
  void (*access)(Place, const volatile void* address, unsigned long bytes, unsigned long alignment, Access);
  /// Returns how many threads of the block gave true.
  unsigned (*barrier)(Place, bool predicate);
  /// These two return lanes: those that took part, and those that are here together.
  unsigned (*exchange)(Place, const Exchange&);
  unsigned (*activeLanes)(Place);
  void (*fence)(bool beyondTheBlock);
  /// These two do not return.
  void (*badIndex)(Place, long long index, const char* arrayType);
  void (*mistake)(Place, const char* whatTheThreadDoes);
};

}  // namespace voxelscope::simulator
