#pragma once

#include "core/normals/report/report.hpp"

namespace voxelscope {

struct ScalingSeries {
  std::string backend;
  bool onGpu = false;
  /// Median totals for the first sizes.
  std::vector<double> totalMs = {};
  /// Why there are no more, if it stopped early.
  std::string stopped = {};
};

/// Time against input size. A smaller input is the part of the cloud around its middle, so that the density,
/// and with it the work for each point, stays as it is.
struct Scaling {
  Machine machine;
  NormalsSettings settings;
  std::vector<std::size_t> sizes = {};
  std::vector<ScalingSeries> series = {};
  /// The names of what it ran on.
  std::vector<std::string> inputs = {};
  /// The symbol of their unit of length.
  std::string unit = "m";
};

/// Times every available backend, calling `onSize` after each size.
void runScaling(
    Scaling& scaling, const Input& input, const NormalsBackends& backends, int threads,
    const Repetition& repetition, const Task& task, const std::function<void()>& onSize = [] {});

/// The smallest size from which the best GPU total beats the best CPU total at every size that both have.
std::optional<std::size_t> crossover(const Scaling& scaling);

/// Where the GPU starts to pay, in a sentence.
std::string scalingVerdict(const Scaling& scaling);

}  // namespace voxelscope
