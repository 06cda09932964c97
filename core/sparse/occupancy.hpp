#pragma once

#include "core/sparse/run.hpp"

namespace voxelscope {

/// One 3 x 3 x 3 submanifold layer, timed sparse and dense on a grid with random active sites.
struct OccupancySweep {
  /// Medians, in milliseconds.
  struct Point {
    double occupancy = 0;
    double book = 0;
    double sparse = 0;
    double dense = 0;
  };

  std::string backend;
  std::string rival;
  bool onGpu = false;
  Vec3i shape{};
  std::size_t channels = 0;
  std::vector<Point> points = {};
  /// Set if PyTorch was missing or failed.
  std::string whyNoCudnn = {};

  /// The occupancy from which dense stays faster, interpolated on log scales. 0 if it always is, and nothing
  /// if it is not at the fullest.
  std::optional<double> crossover(bool withBook) const;
  std::string method() const;
  std::string verdict() const;
};

/// A dense `backend` is held against the first sparse one that it is the rival of.
OccupancySweep sweepOccupancy(const SparseBackends& backends, const std::string& backend,
                              std::size_t channels, int threads, const Repetition& repetition,
                              const Task& task = {});

/// Each cell is active with this chance, and its features lie from -1 to 1. The sites are sorted.
SparseTensorPtr randomSparseTensor(const SiteSpace& space, double occupancy, std::size_t channels,
                                   std::uint64_t seed);

}  // namespace voxelscope
