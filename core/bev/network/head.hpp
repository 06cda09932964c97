#pragma once

#include "core/bev/frame.hpp"

namespace voxelscope {

/// What a network made of side A's map.
struct HeadRun {
  struct Output {
    std::string name;
    TensorPtr tensor;
  };

  /// See Model::runner.
  std::string runner;
  std::vector<Output> outputs = {};
  /// From the map on the host to the outputs on the host.
  Statistics ms = {};
};

/// Throws Error naming the file.
HeadRun runHead(const BevMap& map, MapAxes axes, const FrameSources& sources, const Repetition& repetition,
                const Task& task);

/// One channel of an output that spans the grid, at any stride.
struct HeadPlane {
  std::string name;
  std::size_t output;
  std::size_t channel;
};

std::vector<HeadPlane> planesOf(const HeadRun& head);
/// As [y, x].
Tensor valuesOf(const HeadRun& head, const HeadPlane& plane, MapAxes axes);

}  // namespace voxelscope
