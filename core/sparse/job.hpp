#pragma once

#include "core/sparse/checkpoint.hpp"

#include <functional>

namespace voxelscope {

/// A batch norm with its running statistics. Each tensor is [channels].
struct Normalisation {
  TensorPtr gamma;
  TensorPtr beta;
  TensorPtr mean;
  TensorPtr variance;
  double eps = 0;

  double deviation(std::size_t channel) const { return std::sqrt(variance->values[channel] + eps); }
  /// It gives x * scale + shift.
  double scale(std::size_t channel) const { return gamma->values[channel] / deviation(channel); }
  double shift(std::size_t channel) const {
    return beta->values[channel] - mean->values[channel] * scale(channel);
  }
  /// The scales, shifts, means and reciprocals of the deviations, each padded with zeros to `length`.
  Buffer<float> table(std::size_t length) const;
};

/// A layer, with all that follows from the layers before it.
struct SparseStep {
  LayerType type;
  KernelWindow window;
  SiteSpace in;
  SiteSpace out;
  std::size_t inChannels;
  std::size_t outChannels;
  /// The sets of sites that it reads and writes. The input's is 0.
  std::size_t level;
  std::size_t outLevel;
  /// The step that builds the rule book that it uses. One with no taps names itself.
  std::size_t book;
  bool buildsBook;
  /// See LayerInputs.
  std::size_t from;
  std::size_t other;
  std::string name;
  /// [outChannels, z, y, x, inChannels] and [outChannels], where it has them.
  TensorPtr weights = {};
  TensorPtr bias = {};
  std::optional<Normalisation> norm = {};

  bool makesSites() const { return changesSites(type) && outLevel != level; }
  /// The values whose features it reads.
  std::vector<std::size_t> operands() const {
    return joinsTwo(type) ? std::vector{from, other} : std::vector{from};
  }
  /// What the layer with this one's rule book turned round computes is this one's input gradient. A
  /// submanifold book is its own reverse with the taps in the other order, so it need not be turned.
  SparseStep transposed() const;
  bool hasSymmetricBook() const { return type == LayerType::Submanifold || type == LayerType::Linear; }
  float weight(std::size_t to, std::size_t tap, std::size_t channel) const {
    return weights->values[(to * window.taps() + tap) * inChannels + channel];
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
  /// Of the weights as they were given. It is Inferred if they are as a step holds them.
  WeightLayout layout = WeightLayout::Inferred;

  struct Backward {
    /// Of the last layer's features. With none it is all ones.
    TensorPtr gradient = {};
    std::string source = {};
    /// Gradients that are computed in float16 are multiplied by this on their way.
    double lossScale = 1;
    bool inHalves = false;
  };
  /// If that pass is wanted too.
  std::optional<Backward> backward = {};

  std::size_t levels() const;
  std::size_t levelOf(std::size_t value) const { return value == 0 ? 0 : steps.at(value - 1).outLevel; }
  std::size_t channelsOf(std::size_t value) const {
    return value == 0 ? input->channels() : steps.at(value - 1).outChannels;
  }
  const SiteSpace& spaceOf(std::size_t value) const {
    return value == 0 ? input->space : steps.at(value - 1).out;
  }
  /// "the input", or a layerName().
  std::string nameOf(std::size_t value) const;

  double denseMultiplyAdds() const;
  /// Before any rule book is built, taking the sites to lie on surfaces.
  double expectedMultiplyAdds() const;
  /// Whether only the input's sites and their features differ.
  bool sameNetAs(const SparseJob& other) const;
};

using TensorSource = std::function<TensorPtr(const std::string& path)>;

/// Throws Error, naming the layer, for weights of the wrong shape or an output that would have no size.
SparseJob planJob(SparseTensorPtr input, const SparseNet& net, const TensorSource& files = {},
                  const CheckpointPtr& checkpoint = {});

/// Throws Error if it would have no size.
SiteSpace outputSpace(const SiteSpace& in, const KernelWindow& window);

}  // namespace voxelscope
