#pragma once

#include "core/io/readers.hpp"
#include "core/normals/backend.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

/// Frames that were computed one after another by one estimator.
struct SequenceReport {
  struct Frame {
    std::string name;
    std::size_t points = 0;
    std::size_t voxels = 0;
    std::size_t validNormals = 0;
    /// From the cloud in host memory to its result, for each time through the sequence.
    std::vector<double> ms = {};
    /// Why it has no result.
    std::string refusal = {};
  };

  Machine machine;
  NormalsSettings settings;
  std::string unit = {};
  std::string backend = {};
  /// CPU threads; 0 for a GPU backend.
  int threads = 0;
  std::vector<Frame> frames = {};
  /// The estimator's first call, with its allocations. It is in no other figure.
  double firstCallMs = 0;
  /// Of every call that counts: as a whole, without orienting, and the reading of its file before it.
  std::vector<double> frameMs = {};
  std::vector<double> fitMs = {};
  std::vector<double> loadMs = {};
  std::vector<std::string> warnings = {};
  bool lostGpu = false;

  bool complete() const;
};

/// Folders stand for the clouds in them, in order.
std::vector<std::string> framesOf(const std::vector<std::string>& inputs);

/// Reads and computes each frame in turn. The first is computed `repetition.warmup` more times beforehand,
/// and `repetition.iterations` counts the times through all of them. A frame that fails gets a refusal.
void runSequence(SequenceReport& report, const std::vector<std::string>& frames, const ReadOptions& reading,
                 const NormalsBackend& backend, int threads, const Repetition& repetition);

std::string sequenceText(const SequenceReport& report);
std::string sequenceJson(const SequenceReport& report);

}  // namespace voxelscope
