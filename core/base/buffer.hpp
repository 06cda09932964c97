#pragma once

#include "core/base/memory.hpp"

#include <memory_resource>
#include <utility>
#include <vector>

namespace voxelscope {

/// Takes memory from a resource chosen at run time (pinned memory, say) and leaves new elements unwritten.
template <class T>
class BufferAllocator {
public:
  using value_type = T;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;

  BufferAllocator() = default;
  BufferAllocator(std::pmr::memory_resource* memory) : m_memory(memory) {}
  template <class U>
  BufferAllocator(const BufferAllocator<U>& other) : m_memory(other.memory()) {}

  T* allocate(std::size_t count) {
    void* data = m_memory->allocate(count * sizeof(T), alignof(T));
    if (m_memory == std::pmr::new_delete_resource()) preferHugePages(data, count * sizeof(T));
    return static_cast<T*>(data);
  }
  void deallocate(T* data, std::size_t count) { m_memory->deallocate(data, count * sizeof(T), alignof(T)); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;
  }

  /// A copy goes to ordinary memory, since pinned memory is scarce and slow to get.
  BufferAllocator select_on_container_copy_construction() const { return {}; }

  std::pmr::memory_resource* memory() const { return m_memory; }
  friend bool operator==(const BufferAllocator& a, const BufferAllocator& b) {
    return a.m_memory == b.m_memory;
  }

private:
  std::pmr::memory_resource* m_memory = std::pmr::new_delete_resource();
};

template <class T>
using Buffer = std::vector<T, BufferAllocator<T>>;

/// What to reserve when `needed` no longer fits `capacity`. A buffer that has to grow once gets room to
/// spare, since frames differ a little in size.
inline std::size_t grownCapacity(std::size_t capacity, std::size_t needed) {
  return capacity == 0 ? needed : needed + needed / 8;
}

/// Resizes scratch space without copying its old contents.
template <class T>
void resizeScratch(Buffer<T>& buffer, std::size_t size) {
  if (size > buffer.capacity()) {
    const std::size_t capacity = grownCapacity(buffer.capacity(), size);
    buffer = Buffer<T>(buffer.get_allocator());
    buffer.reserve(capacity);
  }
  buffer.resize(size);
}

}  // namespace voxelscope
