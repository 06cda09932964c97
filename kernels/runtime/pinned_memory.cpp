#include "kernels/runtime/pinned_memory.hpp"

#include "core/base/memory.hpp"
#include "core/base/parallel.hpp"
#include "kernels/runtime/device.hpp"

#include <map>
#include <mutex>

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
      if (refusalOf([&] { CUDA_CALL(cudaHostRegister(memory, bytes, cudaHostRegisterMapped)); }).empty())
        return keep(memory, true);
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

}  // namespace

// Neither is ever destroyed, since a program's static clouds may outlive them.
std::pmr::memory_resource* pinnedMemory() {
  static auto* const resource = new PinnedResource(false);
  return resource;
}

std::pmr::memory_resource* pinnedIfPossible() {
  static auto* const resource = new PinnedResource(true);
  return resource;
}

bool isPinned(const void* memory) {
  cudaPointerAttributes attributes{};
  CUDA_CALL(cudaPointerGetAttributes(&attributes, memory));
  return attributes.type == cudaMemoryTypeHost;
}

}  // namespace voxelscope::gpu
