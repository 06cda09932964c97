#include "kernels/lab/gpu_kernel.hpp"

#include "core/base/loaded_library.hpp"
#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"
#include "kernels/gpu.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>

namespace voxelscope::gpu {
namespace {

using Role = KernelArgument::Role;

/// The runtime loads compiled code only from CUDA 12.8 on, and linking the driver would need one everywhere.
const LoadedLibrary& driver() {
  static const LoadedLibrary kLibrary("libcuda.so.1");
  return kLibrary;
}

void checkDriver(CUresult result, const std::string& what) {
  if (result == CUDA_SUCCESS) return;
  const char* reason = "an unknown error";
  std::ignore = VOXELSCOPE_LOADED(driver(), cuGetErrorString)(result, &reason);
  throw CompileFailure(
      0, fmt::format("The GPU refuses {}: {}.", what, reason != nullptr ? reason : "an unknown error"));
}

int architecture() {
  std::string digits = gpuInfo().computeCapability;
  std::erase(digits, '.');
  return static_cast<int>(parseCount(digits).value_or(0));
}

class CheckedOnGpu final : public CompiledKernel {
public:
  CheckedOnGpu(const ExercisePtr& exercise, const std::string& source, KernelRole role)
      : m_exercise(exercise), m_kernel(*exercise, source, role) {}

  Findings run(Trial& trial) override {
    DeviceArguments arguments(*m_exercise, trial.values);
    m_kernel.launch(trial.launch, arguments.pointers(), nullptr);
    if (const cudaError_t status = cudaDeviceSynchronize(); status != cudaSuccess) {
      m_usable = trial.complete = false;
      return {{status == cudaErrorAssert ? Finding::Kind::WrongValue : Finding::Kind::OutOfBounds, 0,
               fmt::format("the GPU stopped the kernel: {}. The simulator names the line.",
                           cudaGetErrorString(status))}};
    }
    Findings findings;
    for (std::size_t i = 0; i < trial.values.size() && findings.empty(); ++i) {
      if (arguments.array(i) != nullptr)
        findings = download(m_exercise->arguments[i], arguments.array(i), trial.values[i]);
    }
    trial.complete = findings.empty();
    return findings;
  }

  bool usable() const override { return m_usable; }

private:
  /// A GPU does not notice a store just beyond an array, but the margins do.
  static Findings download(const KernelArgument& argument, const std::uint8_t* array,
                           Buffer<std::uint8_t>& values) {
    constexpr auto kMargin = static_cast<std::ptrdiff_t>(DeviceArguments::kMarginBytes);
    Buffer<std::uint8_t> all(values.size() + 2 * kMargin);
    CUDA_CALL(cudaMemcpy(all.data(), array - kMargin, all.size(), cudaMemcpyDeviceToHost));
    const auto first = all.begin() + kMargin;
    if (argument.role == Role::Output) std::copy_n(first, values.size(), values.begin());
    std::fill_n(first, values.size(), kGarbageByte);
    const auto stray = std::ranges::find_if(all, [](std::uint8_t byte) { return byte != kGarbageByte; });
    if (stray == all.end()) return {};
    const auto bytes = static_cast<std::ptrdiff_t>(argument.type.bytes());
    const std::ptrdiff_t offset = stray - first;
    return {{Finding::Kind::OutOfBounds, 0,
             fmt::format("the kernel writes {}[{}], but it has {}. The simulator names the line.",
                         argument.name, (offset < 0 ? offset - bytes + 1 : offset) / bytes,
                         formatCount(values.size() / bytes, "element"))}};
  }

  ExercisePtr m_exercise;
  LoadedKernel m_kernel;
  bool m_usable = true;
};

}  // namespace

void LoadedKernel::Unload::operator()(CUmod_st* module) const {
  // The runtime's codes are the driver's.
  checkRelease(static_cast<cudaError_t>(VOXELSCOPE_LOADED(driver(), cuModuleUnload)(module)));
}

LoadedKernel::LoadedKernel(const Exercise& exercise, const std::string& source, KernelRole role) {
  const KernelImage image = compileWithNvrtc(exercise, source, role, architecture());
  CUmodule module = nullptr;
  checkDriver(VOXELSCOPE_LOADED(driver(), cuModuleLoadData)(&module, image.code.data()), "this code");
  m_module.reset(module);
  checkDriver(VOXELSCOPE_LOADED(driver(), cuModuleGetFunction)(&m_function, module, image.symbol.c_str()),
              exercise.kernel + " as a __global__ function");
}

void LoadedKernel::launch(const Launch& launch, void** arguments, cudaStream_t stream) const {
  static const auto kLaunch = VOXELSCOPE_LOADED(driver(), cuLaunchKernel);
  const auto& [grid, block, sharedBytes] = launch;
  const CUresult result = kLaunch(m_function, grid.x, grid.y, grid.z, block.x, block.y, block.z, sharedBytes,
                                  stream, arguments, nullptr);
  if (result != CUDA_SUCCESS) checkDriver(result, launch.text());
}

DeviceArguments::DeviceArguments(const Exercise& exercise, const KernelValues& values)
    : m_memory(values.size()), m_arrays(values.size()), m_numbers(values.size()), m_pointers(values.size()) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (exercise.arguments[i].role == Role::Number) {
      m_numbers[i] = values[i];
      m_pointers[i] = m_numbers[i].data();
      continue;
    }
    const std::size_t bytes = values[i].size() + 2 * kMarginBytes;
    CUDA_CALL(cudaMemset(m_memory[i].reserve(bytes), kGarbageByte, bytes));
    m_arrays[i] = m_memory[i].data() + kMarginBytes;
    CUDA_CALL(cudaMemcpy(m_arrays[i], values[i].data(), values[i].size(), cudaMemcpyHostToDevice));
    m_pointers[i] = &m_arrays[i];
  }
  CUDA_CALL(cudaDeviceSynchronize());
}

CompileKernel gpuCompiler(const ExercisePtr& exercise) {
  if (!gpuInfo().usable()) throw Error(gpuInfo().unavailable);
  if (const std::string lack = whyNoNvrtc(); !lack.empty()) throw Error(lack);
  return [exercise](const std::string& source, KernelRole role) {
    return std::make_unique<CheckedOnGpu>(exercise, source, role);
  };
}

}  // namespace voxelscope::gpu
