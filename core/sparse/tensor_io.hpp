#pragma once

#include "core/sparse/sparse_tensor.hpp"

// Sparse tensors to and from what other frameworks save. Errors name the file.
namespace voxelscope {

struct NamedTensor {
  std::string path;
  TensorPtr tensor;
};

/// Whether it is [N, 4] and all whole numbers.
bool looksLikeIndices(const Tensor& tensor);

/// Of indices as [N, 4].
SitesPtr sitesOf(const NamedTensor& indices);

/// The least space that holds them.
SiteSpace spaceAround(const Buffer<Site>& sites);

/// Checks the sites against the space, and the features against the sites.
SparseTensorPtr joinTensor(const SiteSpace& space, SitesPtr sites, const std::string& sitesPath,
                           const NamedTensor& features);

/// Of a dense [B, C, z, y, x] or [C, z, y, x]: the sites that `like` has, and any other cell that is not all
/// 0.
SparseTensorPtr sparsify(const NamedTensor& dense, const SparseTensor& like);

/// As int32 [N, 4].
void saveIndices(const SparseTensor& tensor, const std::string& path);

}  // namespace voxelscope
