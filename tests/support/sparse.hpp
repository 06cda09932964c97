#pragma once

#include "core/sparse/layer_facts.hpp"
#include "core/sparse/occupancy.hpp"

namespace voxelscope::test {

std::vector<SparseTensorPtr> outputsOf(const std::string& backend, const SparseJob& job);

SparseTensorPtr tensorOf(SiteSpace space, const std::vector<Site>& sites, const std::vector<float>& features);

/// Every layer's output by a dense convolution in float64, masked. It shares no code with a backend.
std::vector<SparseTensorPtr> maskedDense(const SparseJob& job, const SparseNet& net);

}  // namespace voxelscope::test
