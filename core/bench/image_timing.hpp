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
};

/// Throws Error if the backend cannot do it.
ImageRun runImageBackend(const ImageBackend& backend, const ImageJob& job, int threads,
                         const Repetition& repetition, const Task& task = {});

}  // namespace voxelscope
