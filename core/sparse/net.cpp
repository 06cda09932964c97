#include "core/sparse/net.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

constexpr int kLongestStep = 1024;

void validate(const NetLayer& layer) {
  const KernelWindow& window = layer.window;
  const auto require = [](const char* what, Vec3i value, int least, int most) {
    if (lowest(value, {least, least, least}) != Vec3i{least, least, least} ||
        highest(value, {most, most, most}) != Vec3i{most, most, most})
      throw Error(
          fmt::format("its {} is {}, and must be from {} to {}", what, shortZyxText(value), least, most));
  };
  require("kernel", window.kernel, 1, kWidestKernel);
  require("stride", window.stride, 1, kLongestStep);
  require("padding", window.padding, 0, kLongestStep);
  require("dilation", window.dilation, 1, kLongestStep);
  if (layer.type == LayerType::Submanifold && window.taps() % 2 == 0)
    throw Error("its kernel is " + shortZyxText(window.kernel) + ", and a submanifold kernel must be odd");
  if (layer.outChannels < 0 || layer.outChannels > kMostChannels)
    throw Error(fmt::format("out_channels must be from 1 to {}", kMostChannels));
}

SparseNet secondBackbone() {
  using enum LayerType;
  SparseNet net;
  const auto add = [&](const NetLayer& layer) {
    net.layers.insert(net.layers.end(), {layer, usualLayer(Relu)});
  };
  for (int i = 0; i < 2; ++i) add(usualLayer(Submanifold, 16));
  for (const int channels : {32, 64, 64}) {
    for (const LayerType type : {Convolution, Submanifold, Submanifold}) add(usualLayer(type, channels));
  }
  // On KITTI's 40 layers, z then runs 41, 21, 11, 5 and 2.
  net.extraZ = 1;
  std::ranges::find(net.layers.rbegin(), net.layers.rend(), Convolution, &NetLayer::type)->window.padding.z =
      0;
  add({Convolution, {.kernel = {1, 1, 3}, .stride = {1, 1, 2}}, 128});
  return net;
}

}  // namespace

KernelWindow NetLayer::effectiveWindow() const {
  if (type == LayerType::Relu) return {};
  if (type != LayerType::Submanifold) return window;
  return {window.kernel,
          {1, 1, 1},
          {window.span(0) / 2, window.span(1) / 2, window.span(2) / 2},
          window.dilation};
}

NetLayer usualLayer(LayerType type, int outChannels) {
  switch (type) {
    case LayerType::Submanifold: return {type, {{3, 3, 3}}, outChannels};
    case LayerType::Convolution: return {type, {{3, 3, 3}, {2, 2, 2}, {1, 1, 1}}, outChannels};
    case LayerType::MaxPool: return {type, {{2, 2, 2}, {2, 2, 2}}};
    default: return {type};
  }
}

std::string layerName(std::size_t index, LayerType type) {
  return fmt::format("layer {} ({})", index + 1, keyOf(type));
}

std::string layerText(const NetLayer& layer) {
  const KernelWindow& window = layer.window;
  std::string text(keyOf(layer.type));
  if (layer.type == LayerType::Relu) return text;
  text += " k" + shortZyxText(window.kernel);
  if (changesSites(layer.type)) text += " s" + shortZyxText(window.stride);
  if (changesSites(layer.type) && window.padding != Vec3i{}) text += " p" + shortZyxText(window.padding);
  if (window.dilation != Vec3i{1, 1, 1}) text += " d" + shortZyxText(window.dilation);
  if (hasWeights(layer.type) && layer.outChannels > 0) text += fmt::format(" → {}", layer.outChannels);
  return text;
}

void validate(const SparseNet& net) {
  if (net.layers.empty() || net.layers.size() > kMostLayers)
    throw UsageError(fmt::format("a net has from 1 to {} layers", kMostLayers));
  if (net.extraZ < 0 || net.extraZ > kLongestStep)
    throw UsageError(fmt::format("extra_z must be from 0 to {}", kLongestStep));
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    if (const std::string failure = refusalOf([&] { validate(net.layers[i]); }); !failure.empty())
      throw UsageError(layerName(i, net.layers[i].type) + ": " + failure);
  }
}

void requireAllWeightsOrNone(const SparseNet& net) {
  bool anyFile = false;
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    const NetLayer& layer = net.layers[i];
    if (!hasWeights(layer.type)) continue;
    anyFile = anyFile || !layer.weights.empty() || !layer.bias.empty();
    if (layer.weights.empty()) lacking.push_back(layerName(i, layer.type));
  }
  if (anyFile && !lacking.empty())
    throw Error("the net has trained values from files, but no weights for " + joined(lacking, ", ") +
                ", which would run on random ones. Give every convolution its weights, or none");
}

int leastDepth(const SparseNet& net) {
  std::int64_t depth = 1;
  for (auto layer = net.layers.rbegin(); layer != net.layers.rend(); ++layer) {
    const KernelWindow window = layer->effectiveWindow();
    depth = std::clamp<std::int64_t>((depth - 1) * window.stride.z + window.span(2) - 2 * window.padding.z, 1,
                                     kMostCellsAlong);
  }
  return static_cast<int>(depth);
}

const std::vector<NetPreset>& netPresets() {
  using enum LayerType;
  static const std::vector<NetPreset> presets{
      {"each",
       "One of each",
       {{usualLayer(Submanifold, 16), usualLayer(Relu), usualLayer(Convolution, 32), usualLayer(MaxPool)}}},
      {"submanifold", "Submanifold, twice", {{usualLayer(Submanifold, 64), usualLayer(Submanifold, 64)}}},
      {"stride-2",
       "Stride 2, three times",
       {{usualLayer(Convolution, 16), usualLayer(Convolution, 32), usualLayer(Convolution, 64)}}},
      {"pool", "Max pool, twice", {{usualLayer(MaxPool), usualLayer(MaxPool)}}},
      {"second", "SECOND-like backbone", secondBackbone()}};
  return presets;
}

}  // namespace voxelscope
