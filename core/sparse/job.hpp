#pragma once

#include "core/sparse/net.hpp"

#include <functional>

namespace voxelscope {

/// A layer, with all that follows from the layers before it.
struct SparseStep {
  LayerType type;
  KernelWindow window;
  SiteSpace in;
  SiteSpace out;
  std::size_t inChannels;
  std::size_t outChannels;
  /// Which set of sites it reads: the input's is 0, and each layer that changes them makes the next.
  std::size_t level;
  /// The step that builds the rule book that it uses. A ReLU has none, and names itself.
  std::size_t book;
  bool buildsBook;
  /// [outChannels, z, y, x, inChannels] and [outChannels], where it has them.
  TensorPtr weights = {};
  TensorPtr bias = {};

  std::size_t outLevel() const { return level + (changesSites(type) ? 1 : 0); }
  float weight(std::size_t to, std::size_t tap, std::size_t from) const {
    return weights->values[(to * window.taps() + tap) * inChannels + from];
  }
  /// As [taps, rows, columns], which are input and output channels padded with zeros.
  Buffer<float> weightMatrices(std::size_t rows, std::size_t columns) const;
  /// Zeros where there is none.
  Buffer<float> paddedBias(std::size_t columns) const;
  /// The most output sites that one input site can activate.
  std::size_t mostOutputsOfOne() const;
  /// If every cell of the output were computed.
  double denseMultiplyAdds() const;
};

struct SparseJob {
  SparseTensorPtr input;
  std::vector<SparseStep> steps = {};

  double denseMultiplyAdds() const;
  /// Before any rule book is built, taking the sites to lie on surfaces.
  double expectedMultiplyAdds() const;
  /// Whether only the input's sites and their features differ.
  bool sameNetAs(const SparseJob& other) const;
};

using TensorSource = std::function<TensorPtr(const std::string& path)>;

/// Throws Error, naming the layer, for weights of the wrong shape or an output that would have no size.
SparseJob planJob(SparseTensorPtr input, const SparseNet& net, const TensorSource& files = {});

}  // namespace voxelscope
