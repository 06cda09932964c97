#pragma once

#include "core/base/buffer.hpp"
#include "core/base/parallel.hpp"
#include "core/timing/timings.hpp"
#include "kernels/runtime/pinned_memory.hpp"

#include <span>

namespace voxelscope::gpu {

inline std::pmr::memory_resource* memoryFor(Transfer transfer) {
  return transfer == Transfer::PageableCopies ? std::pmr::new_delete_resource() : pinnedMemory();
}

/// A frame's values on the host, in whichever kind of memory a transfer starts from. They are copied only if
/// they are in the other kind, and then once for a frame.
template <class T>
class HostInput {
public:
  /// The values must last until the next call.
  void take(std::span<const T> values) {
    m_values = values;
    m_isPinned = isPinned(values.data(), values.size_bytes());
    m_copied = false;
  }

  std::size_t size() const { return m_values.size(); }

  const T* in(Transfer transfer) {
    if (m_isPinned == (transfer != Transfer::PageableCopies)) return m_values.data();
    Buffer<T>& copy = m_isPinned ? m_ordinaryCopy : m_pinnedCopy;
    if (m_copied) return copy.data();
    constexpr std::size_t kBytesForThread = 1U << 18U;
    resizeScratch(copy, size());
    Chunks::perThread(size(), kBytesForThread / sizeof(T))
        .forEach([&](std::size_t, std::size_t begin, std::size_t end) {
          std::ranges::copy(m_values.subspan(begin, end - begin), copy.data() + begin);
        });
    m_copied = true;
    return copy.data();
  }

private:
  std::span<const T> m_values;
  bool m_isPinned = false;
  bool m_copied = false;
  Buffer<T> m_pinnedCopy{pinnedMemory()};
  Buffer<T> m_ordinaryCopy;
};

}  // namespace voxelscope::gpu
