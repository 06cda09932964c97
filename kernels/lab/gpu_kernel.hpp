#pragma once

#include "kernels/lab/nvrtc.hpp"
#include "kernels/runtime/resources.hpp"

struct CUmod_st;
struct CUfunc_st;

namespace voxelscope::gpu {

/// A kernel that NVRTC has compiled, on the GPU.
class LoadedKernel {
public:
  /// Throws CompileFailure.
  LoadedKernel(const Exercise& exercise, const std::string& source, KernelRole role);

  /// Queues it. Throws CompileFailure if the GPU refuses this launch of it.
  void launch(const Launch& launch, void** arguments, cudaStream_t stream) const;

private:
  struct Unload {
    void operator()(CUmod_st* module) const;
  };

  std::unique_ptr<CUmod_st, Unload> m_module;
  CUfunc_st* m_function = nullptr;
};

/// A kernel's arguments on the GPU, each array between two margins.
class DeviceArguments {
public:
  static constexpr std::size_t kMarginBytes = 64 * 1024;

  DeviceArguments(const Exercise& exercise, const KernelValues& values);

  void** pointers() { return m_pointers.data(); }
  /// Null for a number.
  std::uint8_t* array(std::size_t argument) const { return m_arrays[argument]; }

private:
  std::vector<Array<std::uint8_t>> m_memory;
  std::vector<std::uint8_t*> m_arrays;
  KernelValues m_numbers;
  std::vector<void*> m_pointers;
};

/// A fault in these kernels loses the GPU for the process, so only a worker may call this.
CompileKernel gpuCompiler(const ExercisePtr& exercise);

}  // namespace voxelscope::gpu
