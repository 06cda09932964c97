#pragma once

#include "core/bev/job.hpp"
#include "core/sparse/job.hpp"
#include "core/suite/workload.hpp"

// An outside baseline on the same GPU. Each adds its figures to `result`, or why there are none, and a fault
// if PyTorch's answer is not ours.
namespace voxelscope {

inline constexpr const char* kPytorch = "pytorch";

void timePytorchVoxels(const CloudPtr& cloud, double voxel, const SuiteContext& context,
                       WorkloadResult& result);
/// For lift-max.
void timePytorchPool(const BevJob& job, const SuiteContext& context, WorkloadResult& result);
/// For one 3 x 3 x 3 submanifold layer.
void timePytorchLayer(const SparseJob& job, const SuiteContext& context, WorkloadResult& result);

}  // namespace voxelscope
