#pragma once

#include "core/image/backend.hpp"

namespace voxelscope {

/// What one backend made of one batch.
struct ImageRun {
  std::string backend;
  /// CPU threads; 0 for a GPU backend.
  int threads = 0;
  ConvertedPtr result = {};
  double firstCallMs = 0;
  Timings timings = {};
  /// On a GPU: the batch's uploads with nothing else, which is the floor for overlapping them.
  std::optional<Statistics> uploadsMs = {};
  /// Of a run of its own.
  Trace trace = {};
  GpuCeilings gpuCeilings = {};

  bool timed() const { return timings.total.count > 0; }
};

/// Throws Error if the backend cannot do it. `onResult` gets the run as soon as it has its result, untimed.
ImageRun runImageBackend(const ImageBackend& backend, const ImageJob& job, int threads,
                         const Repetition& repetition, const Task& task = {},
                         const std::function<void(const ImageRun&)>& onResult = {});

}  // namespace voxelscope
