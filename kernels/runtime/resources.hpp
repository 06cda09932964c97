#pragma once

#include "core/base/buffer.hpp"
#include "kernels/runtime/cuda_call.hpp"
#include "kernels/runtime/device_memory.hpp"
#include "kernels/runtime/pinned_memory.hpp"

#include <memory>

namespace voxelscope::gpu {

template <auto release>
struct Releaser {
  template <class Handle>
  void operator()(Handle handle) const {
    checkRelease(release(handle));
  }
};

class Stream {
public:
  Stream() {
    cudaStream_t stream = nullptr;
    CUDA_CALL(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    m_stream.reset(stream);
  }

  cudaStream_t get() const { return m_stream.get(); }
  void wait() const { CUDA_CALL(cudaStreamSynchronize(get())); }

private:
  std::unique_ptr<CUstream_st, Releaser<cudaStreamDestroy>> m_stream;
};

class Event {
public:
  explicit Event(unsigned flags = cudaEventDefault) {
    cudaEvent_t event = nullptr;
    CUDA_CALL(cudaEventCreateWithFlags(&event, flags));
    m_event.reset(event);
  }

  void record(cudaStream_t stream) const { CUDA_CALL(cudaEventRecord(m_event.get(), stream)); }
  /// Later work on `waiter` follows all that is queued on `stream` now.
  void order(cudaStream_t stream, cudaStream_t waiter) const {
    record(stream);
    CUDA_CALL(cudaStreamWaitEvent(waiter, m_event.get()));
  }

  double msSince(const Event& earlier) const {
    float ms = 0;
    CUDA_CALL(cudaEventElapsedTime(&ms, earlier.m_event.get(), m_event.get()));
    return ms;
  }

private:
  std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>> m_event;
};

enum class Memory {
  Device,
  /// Host memory that kernels can address too, through the same pointer.
  Pinned,
};

struct FreePinned {
  std::size_t bytes = 0;
  void operator()(void* memory) const { pinnedMemory()->deallocate(memory, bytes); }
};

/// Scratch space that only grows.
template <class T, Memory kMemory = Memory::Device>
class Array {
public:
  /// Growing loses the contents.
  T* reserve(std::size_t count) {
    if (count <= m_capacity) return data();
    count = grownCapacity(m_capacity, count);
    m_data.reset();
    m_capacity = 0;
    if constexpr (kMemory == Memory::Device) {
      m_data = allocateOnDevice(count * sizeof(T));
    } else {
      m_data = {pinnedMemory()->allocate(count * sizeof(T)), {count * sizeof(T)}};
    }
    m_capacity = count;
    return data();
  }

  T* data() const { return static_cast<T*>(m_data.get()); }
  std::size_t capacity() const { return m_capacity; }
  std::size_t bytes() const { return m_capacity * sizeof(T); }

private:
  std::conditional_t<kMemory == Memory::Device, DeviceMemory, std::unique_ptr<void, FreePinned>> m_data;
  std::size_t m_capacity = 0;
};

template <class T>
using PinnedArray = Array<T, Memory::Pinned>;

template <class T>
void copyAsync(T* to, const T* from, std::size_t count, cudaStream_t stream) {
  if (count > 0) CUDA_CALL(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream));
}

}  // namespace voxelscope::gpu
