#pragma once

#include "core/sparse/sparse_tensor.hpp"

#include <array>

namespace voxelscope {

enum class LayerType { Submanifold, Convolution, MaxPool, Relu };

inline constexpr std::array<std::string_view, 4> kLayerTypeKeys{"subm", "conv", "maxpool", "relu"};

inline std::string_view keyOf(LayerType type) {
  return kLayerTypeKeys.at(static_cast<std::size_t>(type));
}

inline bool hasWeights(LayerType type) {
  return type == LayerType::Submanifold || type == LayerType::Convolution;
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

  /// A submanifold layer's stride is 1 and its window is centred, whatever was given.
  KernelWindow effectiveWindow() const;

  friend bool operator==(const NetLayer&, const NetLayer&) = default;
};

/// The layer of this type that one would most likely want.
NetLayer usualLayer(LayerType type, int outChannels = 0);

struct SparseNet {
  std::vector<NetLayer> layers;
  std::uint64_t seed = 1;
  /// Empty layers of cells on top of a voxelised cloud's grid. SECOND has one.
  int extraZ = 0;

  friend bool operator==(const SparseNet&, const SparseNet&) = default;
};

inline constexpr std::size_t kMostLayers = 256;
inline constexpr int kWidestKernel = 15;

/// "layer 2 (conv)": layers count from 1.
std::string layerName(std::size_t index, LayerType type);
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
