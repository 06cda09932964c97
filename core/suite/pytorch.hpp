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
/// For the search and the fit of k nearest, from our centroids.
void timePytorchNearest(const NormalsResult& ours, const SuiteContext& context, WorkloadResult& result);
/// For lift-sum's table, and its pooling by cuSPARSE.
void timePytorchSums(const BevJob& job, const SuiteContext& context, WorkloadResult& result);
/// For lift-max.
void timePytorchPool(const BevJob& job, const SuiteContext& context, WorkloadResult& result);
/// For one 3 x 3 x 3 layer: submanifold, or with a stride of 2 and a padding of 1.
void timePytorchLayer(const SparseJob& job, const SuiteContext& context, WorkloadResult& result);

}  // namespace voxelscope
