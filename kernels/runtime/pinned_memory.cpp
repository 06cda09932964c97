#include "kernels/runtime/pinned_memory.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "kernels/runtime/device.hpp"

#include <bit>
#include <map>
#include <mutex>
#include <vector>

namespace voxelscope::gpu {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20U;

/// Large blocks are made here and only then pinned. The driver would take several times as long over them,
/// and would hold up OpenGL meanwhile.
class PinnedResource final : public std::pmr::memory_resource {
public:
  explicit PinnedResource(bool mayBeOrdinary) : m_mayBeOrdinary(mayBeOrdinary) {}

private:
  void* do_allocate(std::size_t bytes, std::size_t) override {
    if (bytes >= 8 * kHugePage && deviceAttribute(cudaDevAttrCanUseHostPointerForRegisteredMem) != 0) {
      void* memory = makeBlock(bytes);
      if (cudaHostRegister(memory, bytes, cudaHostRegisterMapped) == cudaSuccess) return keep(memory, true);
      cudaGetLastError();  // The other way is tried next, and reports its own failure.
      freeBlock(memory);
    }
    try {
      void* memory = nullptr;
      CUDA_CALL(cudaHostAlloc(&memory, bytes, cudaHostAllocMapped));
      return memory;
    } catch (const Error&) {
      if (!m_mayBeOrdinary) throw;
      return keep(makeBlock(bytes), false);
    }
  }

  void do_deallocate(void* memory, std::size_t, std::size_t) override {
    std::unique_lock lock(m_mutex);
    const auto own = m_isRegistered.extract(memory);
    lock.unlock();
    if (!own) return checkRelease(cudaFreeHost(memory));
    if (own.mapped()) checkRelease(cudaHostUnregister(memory));
    freeBlock(memory);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  static void* makeBlock(std::size_t bytes) {
    constexpr std::size_t kPage = 4096;
    bytes = (bytes + kPage - 1) / kPage * kPage;  // Or its last page would be pinned under another's data.
    auto* memory = static_cast<char*>(::operator new (bytes, std::align_val_t{kHugePage}));
    preferHugePages(memory, bytes);
    parallelForItems(
        bytes / kPage, [memory](std::size_t page) { memory[page * kPage] = 0; }, 1024);
    return memory;
  }

  static void freeBlock(void* memory) { ::operator delete (memory, std::align_val_t{kHugePage}); }

  void* keep(void* memory, bool registered) {
    const std::lock_guard lock(m_mutex);
    m_isRegistered[memory] = registered;
    return memory;
  }

  bool m_mayBeOrdinary;
  std::mutex m_mutex;
  /// For the blocks that were made here. CUDA cannot be asked after a fault, or while the program exits.
  std::map<void*, bool> m_isRegistered;
};

/// Keeps small blocks that are freed, for the next frame's cloud.
class KeepingResource final : public std::pmr::memory_resource {
public:
  explicit KeepingResource(std::pmr::memory_resource* upstream) : m_upstream(upstream) {}

  void release() {
    const std::lock_guard lock(m_mutex);
    for (const Block& block : m_blocks) m_upstream->deallocate(block.memory, block.bytes);
    m_blocks.clear();
  }

private:
  static constexpr std::size_t kLargestKept = std::size_t{16} << 20U;
  static constexpr std::size_t kMostKept = 4;

  struct Block {
    void* memory;
    std::size_t bytes;
  };

  /// Four sizes for each doubling, so that frames of nearly one size share blocks.
  static std::size_t rounded(std::size_t bytes) {
    const std::size_t step = std::max<std::size_t>(std::bit_floor(bytes) / 4, 1);
    return bytes > kLargestKept ? bytes : (bytes + step - 1) / step * step;
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    std::unique_lock lock(m_mutex);
    const auto kept = std::ranges::find(m_blocks, rounded(bytes), &Block::bytes);
    if (kept == m_blocks.end()) {
      lock.unlock();
      return m_upstream->allocate(rounded(bytes), alignment);
    }
    void* memory = kept->memory;
    m_blocks.erase(kept);
    return memory;
  }

  void do_deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
    Block freed{memory, rounded(bytes)};
    if (bytes <= kLargestKept) {
      const std::lock_guard lock(m_mutex);
      m_blocks.push_back(freed);
      if (m_blocks.size() <= kMostKept) return;
      freed = m_blocks.front();
      m_blocks.erase(m_blocks.begin());
    }
    m_upstream->deallocate(freed.memory, freed.bytes, alignment);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::pmr::memory_resource* m_upstream;
  std::mutex m_mutex;
  /// The oldest first.
  std::vector<Block> m_blocks;
};

}  // namespace

// Neither is ever destroyed, since a program's static clouds may outlive them.
std::pmr::memory_resource* pinnedMemory() {
  static auto* const resource = new PinnedResource(false);
  return resource;
}

std::pmr::memory_resource* pinnedIfPossible() {
  static auto* const resource = new KeepingResource(new PinnedResource(true));
  return resource;
}

void releaseKeptBlocks() {
  static_cast<KeepingResource*>(pinnedIfPossible())->release();
}

Residence residenceOf(const void* memory) {
  cudaPointerAttributes attributes{};
  CUDA_CALL(cudaPointerGetAttributes(&attributes, memory));
  if (attributes.type == cudaMemoryTypeDevice) return Residence::Device;
  if (attributes.type == cudaMemoryTypeManaged) return Residence::Managed;
  // Memory that a program registered itself may have another address on the device.
  return attributes.type == cudaMemoryTypeHost && attributes.devicePointer == memory ? Residence::Pinned
                                                                                     : Residence::Ordinary;
}

bool isPinned(const void* memory, std::size_t bytes) {
  return bytes > 0 && residenceOf(memory) == Residence::Pinned &&
         residenceOf(static_cast<const char*>(memory) + bytes - 1) == Residence::Pinned;
}

}  // namespace voxelscope::gpu
