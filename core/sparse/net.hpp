#pragma once

#include "core/base/parameter.hpp"
#include "core/sparse/sparse_tensor.hpp"

#include <array>

namespace voxelscope {

enum class LayerType {
  Submanifold,
  Convolution,
  MaxPool,
  Relu,
  BatchNorm,
  Add,
  Concat,
  Inverse,
  Linear,
  Reduce
};

inline constexpr std::array<std::string_view, 10> kLayerTypeKeys{
    "subm", "conv", "maxpool", "relu", "batchnorm", "add", "concat", "inverse", "linear", "reduce"};

inline std::string_view keyOf(LayerType type) {
  return kLayerTypeKeys.at(static_cast<std::size_t>(type));
}

inline bool hasWeights(LayerType type) {
  return type == LayerType::Submanifold || type == LayerType::Convolution || type == LayerType::Inverse ||
         type == LayerType::Linear;
}

/// Whether it reads its input through a rule book. The others work on each row by itself.
inline bool hasTaps(LayerType type) {
  return hasWeights(type) || type == LayerType::MaxPool;
}

/// Whether it has a kernel of its own. An inverse layer takes its strided layer's.
inline bool hasKernel(LayerType type) {
  return type == LayerType::Submanifold || type == LayerType::Convolution || type == LayerType::MaxPool;
}

inline bool joinsTwo(LayerType type) {
  return type == LayerType::Add || type == LayerType::Concat;
}

inline bool namesOther(LayerType type) {
  return joinsTwo(type) || type == LayerType::Inverse;
}

inline bool setsChannels(LayerType type) {
  return hasWeights(type) || type == LayerType::Reduce;
}

/// Whether its output has sites of its own.
inline bool changesSites(LayerType type) {
  return type == LayerType::Convolution || type == LayerType::MaxPool;
}

struct NetLayer {
  LayerType type = LayerType::Submanifold;
  /// As given; see effectiveWindow().
  KernelWindow window = {};
  /// With 0, as many as its weights have, or else as its input has.
  int outChannels = 0;
  /// Paths of .npy files. Without them, weights are seeded and there is no bias.
  std::string weights = {};
  std::string bias = {};
  /// With none, a layer goes by its number.
  std::string name = {};
  /// The layer that it reads, or kNetInput; by default the one before it.
  std::string from = {};
  /// The second input of an add or a concat, or the strided layer that an inverse one undoes.
  std::string other = {};
  /// Of a batch norm: paths again. With none of them it changes nothing.
  std::string gamma = {};
  std::string beta = {};
  std::string mean = {};
  std::string variance = {};
  double eps = 1e-5;
  /// Whether a checkpoint must give it a bias, or must not. By default it takes one that is there.
  std::optional<bool> takesBias = {};

  /// A submanifold layer's stride is 1 and its window is centred, whatever was given.
  KernelWindow effectiveWindow() const;

  friend bool operator==(const NetLayer&, const NetLayer&) = default;
};

inline constexpr std::string_view kNetInput = "input";

using LayerText = std::string NetLayer::*;

/// A trained tensor of a layer: its key in a net's file, and the end of its key in a checkpoint.
struct LayerFile {
  const char* key;
  const char* inCheckpoint;
  LayerText path;
};

/// Those that a layer of this type can have.
std::span<const LayerFile> filesOf(LayerType type);

/// How a convolution's weights are stored. Spconv21 is what spconv 2.0 and 2.1 used for some algorithms.
enum class WeightLayout { Inferred, Spconv2, Spconv1, Torch, Spconv21 };

inline constexpr auto kWeightLayouts = std::to_array<Choice<WeightLayout>>(
    {{WeightLayout::Inferred, "auto", "From the shapes", "The one that fits every layer's shape."},
     {WeightLayout::Spconv2, "spconv2", "spconv 2", "[Cout, kz, ky, kx, Cin]"},
     {WeightLayout::Spconv1, "spconv1", "spconv 1", "[kz, ky, kx, Cin, Cout]"},
     {WeightLayout::Torch, "torch", "PyTorch", "[Cout, Cin, kz, ky, kx]"},
     {WeightLayout::Spconv21, "spconv2.1", "spconv 2.1", "[kz, ky, kx, Cout, Cin]"}});

inline const Choice<WeightLayout>& choiceOf(WeightLayout layout) {
  return kWeightLayouts.at(static_cast<std::size_t>(layout));
}

/// In any case. Throws UsageError.
WeightLayout parseLayout(std::string_view text);

/// The layer of this type that one would most likely want.
NetLayer usualLayer(LayerType type, int outChannels = 0);

struct SparseNet {
  std::vector<NetLayer> layers;
  std::uint64_t seed = 1;
  /// Empty layers of cells on top of a voxelised cloud's grid. SECOND has one.
  int extraZ = 0;
  WeightLayout layout = WeightLayout::Inferred;
  /// A file that has the tensors that the layers name no file for, and what its keys have before their names.
  std::string checkpoint = {};
  std::optional<std::string> prefix = {};

  /// Its name, or its number from 1.
  std::string labelOf(std::size_t layer) const;
  /// Every file that it reads.
  std::vector<std::string> files() const;

  friend bool operator==(const SparseNet&, const SparseNet&) = default;
};

inline constexpr std::size_t kMostLayers = 256;
inline constexpr int kWidestKernel = 15;

/// Values are numbered: 0 is the net's input, and i + 1 the output of layer i.
struct LayerInputs {
  std::size_t from;
  /// See NetLayer::other. It is `from` for a layer that has none.
  std::size_t other;
};

/// For each layer. Throws UsageError, naming the layer, unless they form a graph.
std::vector<LayerInputs> wiringOf(const SparseNet& net);

/// "layer 2 (conv)", or with a name "layer 2 (conv down.0)". Layers count from 1.
std::string layerName(std::size_t index, LayerType type, const std::string& name = {});
template <class Layer>
std::string layerName(std::size_t index, const Layer& layer) {
  return layerName(index, layer.type, layer.name);
}
/// "conv k3 s2 p1 → 32".
std::string layerText(const NetLayer& layer);

/// Throws UsageError, naming the layer, for what is wrong whatever the input.
void validate(const SparseNet& net);

/// Throws Error, naming the layers, if some have files of weights and the rest would run on seeded ones.
void requireAllWeightsOrNone(const SparseNet& net);

/// The fewest cells along z that leave every layer an output.
int leastDepth(const SparseNet& net);

struct NetPreset {
  std::string key;
  std::string title;
  SparseNet net;
};

/// The first is the default.
const std::vector<NetPreset>& netPresets();

}  // namespace voxelscope
