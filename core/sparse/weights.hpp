#pragma once

#include "core/sparse/job.hpp"

namespace voxelscope {

/// A step's weights, or their gradient, as a framework with this layout stores them.
Tensor inLayout(const Tensor& own, const SparseStep& step, WeightLayout layout);
/// The reverse, for values with that layout's shape.
Tensor fromLayout(std::span<const float> stored, const SparseStep& step, WeightLayout layout);

/// Gives a net's steps their tensors, one after another: from files, or the checkpoint, or the seed.
class WeightFiller {
public:
  WeightFiller(const SparseNet& net, WeightLayout layout, const TensorSource& files, CheckpointPtr checkpoint)
      : m_net(net), m_layout(layout), m_files(files), m_checkpoint(std::move(checkpoint)) {}

  /// It sets the step's output channels too. Throws Error naming the file or the key.
  void fill(SparseStep& step, std::size_t index);

private:
  struct Found {
    std::string source;
    TensorPtr tensor;
  };

  /// Its tensor is null if nothing gives it.
  Found find(std::size_t layer, LayerText path) const;
  TensorPtr vectorOf(std::size_t layer, LayerText path, std::size_t channels, const char* what) const;
  void fillProduct(SparseStep& step, std::size_t index);
  void fillNorm(SparseStep& step, std::size_t index) const;

  const SparseNet& m_net;
  WeightLayout m_layout;
  const TensorSource& m_files;
  CheckpointPtr m_checkpoint;
  /// Counted apart from the layers, so that adding a ReLU or a pool leaves the seeded weights as they were.
  std::uint64_t m_products = 0;
  std::size_t m_seeded = 0;
};

}  // namespace voxelscope
