#pragma once

#include "core/base/task.hpp"
#include "core/sparse/job.hpp"

namespace voxelscope {

/// What follows from a layer's sites, and so is the same for every backend.
struct LayerFacts {
  std::size_t inSites = 0;
  std::size_t sites = 0;
  std::size_t sitesInFullestFrame = 0;
  /// Of its rule book.
  std::size_t pairs = 0;
  double occupancy = 0;
  double multiplyAdds = 0;
  /// Its output's features in float32, and any indices and rule book that it makes.
  std::size_t bytes = 0;
  /// For a layer that changes the sites, 1 for each that has no input within its own block of `stride` cells:
  /// only the kernel's reach made it active.
  std::vector<std::uint8_t> isNew = {};
  std::size_t newSites = 0;

  /// It activates more sites than it reads.
  bool grows = false;
};

std::vector<LayerFacts> factsOf(const SparseJob& job, const std::vector<SparseTensorPtr>& outputs,
                                const Task& task = {});

struct SparseDifference {
  std::size_t matched = 0;
  std::size_t onlyInA = 0;
  std::size_t onlyInB = 0;
  /// Values that differ and are not finite on a side. They are in none of the figures below.
  std::size_t nonFiniteMismatches = 0;
  double largest = 0;
  double mean = 0;
  /// The largest difference over the largest magnitude in B.
  double relative = 0;
  /// For each of A's rows: the largest difference, infinite if it is not finite, and NaN if B lacks the site.
  Buffer<float> bySite = {};

  bool sameSites() const { return onlyInA + onlyInB == 0; }
  /// The relative error, or infinity if the sites differ or a value is not finite on one side.
  double error() const { return sameSites() && nonFiniteMismatches == 0 ? relative : INFINITY; }
};

/// Matches by site. NaN equals NaN here. The channels must be as many.
SparseDifference compareTensors(const SparseTensor& a, const SparseTensor& b);

}  // namespace voxelscope
