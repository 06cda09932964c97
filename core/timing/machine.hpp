#pragma once

#include <string>

namespace voxelscope {

struct GpuInfo {
  /// Why no GPU can be used; empty if one can.
  std::string unavailable = {};
  std::string name = {};
  std::string computeCapability = {};
  std::size_t memoryBytes = 0;
  /// CUDA versions.
  std::string driver = {};
  std::string runtime = {};
  /// Finding the device and creating its context, once for the process.
  double startupMs = 0;

  bool usable() const { return unavailable.empty(); }
};

/// What a figure was measured on.
struct Machine {
  std::string cpu;
  int threads = 0;
  std::string simd;
  std::string system;
  GpuInfo gpu;
  std::string version;
  std::string compiler;
  std::string pcl;
  /// Its figures were saved for teaching, and say so on any machine.
  bool recorded = false;

  /// The processor, its threads and its instruction set.
  std::string cpuSummary() const;
  /// The hardware in one line.
  std::string summary() const;
};

Machine describeMachine(GpuInfo gpu);

std::string voxelscopeVersion();

}  // namespace voxelscope
