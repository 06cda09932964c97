#pragma once

#include "core/bev/backend.hpp"

// The cpu backend.
namespace voxelscope {

/// For lift-max and lift-sum.
std::unique_ptr<BevRunner> makeLiftingRunner(const BevJob& job, int threads);
/// For fast-bev.
std::unique_ptr<BevRunner> makeLookupRunner(const BevJob& job, int threads);
std::unique_ptr<BevRunner> makePillarRunner(const BevJob& job, int threads);

}  // namespace voxelscope
