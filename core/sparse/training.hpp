#pragma once

#include "core/sparse/backend.hpp"
#include "core/sparse/layer_facts.hpp"

namespace voxelscope {

/// What float16 would make of some gradients, once they are multiplied by the loss scale.
struct HalfRange {
  std::size_t nonZero = 0;
  /// Those that become 0, and those that become infinite.
  std::size_t underflows = 0;
  std::size_t overflows = 0;
  /// Before the scale.
  double largest = 0;

  void add(const HalfRange& more);
};

struct LayerGradient {
  /// For each site of its output, the length of the gradient there. Null if the last layer does not depend on
  /// it.
  TensorPtr sizes = {};
  ParameterGradients parameters = {};
  HalfRange ofOutput = {};
  HalfRange ofParameters = {};
  /// With nothing folded, and without rule books. Their count is 0 until they have been timed.
  Statistics forward = {};
  Statistics backward = {};
  /// Turning its rule book round, and listing its pairs.
  std::optional<Statistics> book = {};
};

/// One side's backward pass.
struct BackwardRun {
  TensorPtr ofInput;
  std::vector<LayerGradient> layers;

  HalfRange range() const;
  /// The largest power of two at which nothing overflows. Nothing if all are 0, or any is not finite.
  std::optional<double> largestScale() const;
};

/// `last` is the net's output. These throw Error if the job's gradient does not have its shape.
BackwardRun runBackward(SparseRunner& runner, const SparseJob& job, const SparseTensor& last,
                        const Task& task);
void timeBackward(BackwardRun& run, SparseRunner& runner, const SparseJob& job, const SparseTensor& last,
                  const PassTimer& timer);

/// For each row.
Tensor rowLengths(const Tensor& rows);

/// The input's, and each layer's as NAME.weight and NAME.bias, in the layout that its weights came in.
std::vector<std::pair<std::string, TensorPtr>> namedGradients(const BackwardRun& run, const SparseJob& job,
                                                              const SparseNet& net);

/// What a framework must hold to train the net, counted from its sites and channels.
struct TrainingMemory {
  struct Layer {
    /// Its output and any rule book, which wait for the backward pass.
    std::size_t kept;
    /// The gradients of its output and of its weights.
    std::size_t gradients;
  };

  std::vector<Layer> layers;
  /// All that is kept, and the most gradients of outputs that are needed at once.
  std::size_t ofSites = 0;
  /// The weights and their gradients, in float32.
  std::size_t fixed = 0;
  std::size_t inputSites = 0;

  /// Input sites in a batch of such frames.
  double sitesWithin(double bytes) const;
};

TrainingMemory trainingMemory(const SparseJob& job, const std::vector<LayerFacts>& facts,
                              std::size_t valueBytes);

}  // namespace voxelscope
