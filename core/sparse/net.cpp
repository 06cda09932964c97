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
  if (layer.type == LayerType::Reduce && layer.outChannels == 0) throw Error("it needs out_channels");
  if (!(layer.eps >= 0 && layer.eps <= 1)) throw Error("eps must be from 0 to 1");
}

/// The value that a name or a number stands for, as layer `reader` sees it.
std::size_t valueNamed(const SparseNet& net, const std::string& name, std::size_t reader) {
  if (name == kNetInput) return 0;
  std::size_t layer = std::ranges::find(net.layers, name, &NetLayer::name) - net.layers.begin();
  if (layer == net.layers.size()) layer = parseCount(name).value_or(0) - 1;
  if (layer >= net.layers.size()) throw Error("it reads " + inQuotes(name) + ", and no layer has that name");
  if (layer >= reader) throw Error("it reads " + inQuotes(name) + ", which does not come before it");
  return layer + 1;
}

LayerInputs inputsOf(const SparseNet& net, std::size_t index) {
  const NetLayer& layer = net.layers[index];
  const std::string label = net.labelOf(index);
  if (label == kNetInput) throw Error("that name stands for the net's input");
  for (std::size_t i = 0; i < index; ++i) {
    if (net.labelOf(i) == label) throw Error(fmt::format("layer {} goes by the same name", i + 1));
  }
  const std::size_t from = layer.from.empty() ? index : valueNamed(net, layer.from, index);
  if (!namesOther(layer.type)) return {from, from};
  if (layer.other.empty())
    throw Error(joinsTwo(layer.type) ? "it needs \"with\", the name of its second input"
                                     : "it needs \"of\", the name of the strided layer that it undoes");
  const std::size_t other = valueNamed(net, layer.other, index);
  if (layer.type == LayerType::Inverse && (other == 0 || !changesSites(net.layers[other - 1].type)))
    throw Error("it would undo " + inQuotes(layer.other) + ", which is neither a conv nor a maxpool");
  return {from, other};
}

}  // namespace

KernelWindow NetLayer::effectiveWindow() const {
  if (!hasKernel(type)) return {};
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
    default: return {type, {}, setsChannels(type) ? outChannels : 0};
  }
}

std::span<const LayerFile> filesOf(LayerType type) {
  static constexpr std::array kOfProducts{LayerFile{"weights", "weight", &NetLayer::weights},
                                          LayerFile{"bias", "bias", &NetLayer::bias}};
  static constexpr std::array kOfNorms{LayerFile{"gamma", "weight", &NetLayer::gamma},
                                       LayerFile{"beta", "bias", &NetLayer::beta},
                                       LayerFile{"mean", "running_mean", &NetLayer::mean},
                                       LayerFile{"variance", "running_var", &NetLayer::variance}};
  if (hasWeights(type)) return kOfProducts;
  return type == LayerType::BatchNorm ? kOfNorms : std::span<const LayerFile>();
}

WeightLayout parseLayout(std::string_view text) {
  std::string key = lowerCase(text);
  std::erase(key, ' ');
  const auto* found =
      std::ranges::find(kWeightLayouts, key == "pytorch" ? "torch" : key, &Choice<WeightLayout>::key);
  if (found == kWeightLayouts.end())
    throw UsageError("the layout is " + inQuotes(text) +
                     ", and must be spconv2, spconv1, torch, spconv2.1 or auto");
  return found->value;
}

std::string SparseNet::labelOf(std::size_t layer) const {
  return layers.at(layer).name.empty() ? std::to_string(layer + 1) : layers[layer].name;
}

std::vector<std::string> SparseNet::files() const {
  std::vector<std::string> all{checkpoint};
  for (const NetLayer& layer : layers) {
    for (const LayerFile& file : filesOf(layer.type)) all.push_back(layer.*file.path);
  }
  std::erase(all, "");
  return all;
}

std::vector<LayerInputs> wiringOf(const SparseNet& net) {
  std::vector<LayerInputs> all;
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    if (const std::string failure = refusalOf([&] { all.push_back(inputsOf(net, i)); }); !failure.empty())
      throw UsageError(layerName(i, net.layers[i]) + ": " + failure);
  }
  return all;
}

std::string layerName(std::size_t index, LayerType type, const std::string& name) {
  return fmt::format("layer {} ({}{}{})", index + 1, keyOf(type), name.empty() ? "" : " ", printable(name));
}

std::string layerText(const NetLayer& layer) {
  const KernelWindow& window = layer.window;
  std::string text(keyOf(layer.type));
  if (hasKernel(layer.type)) text += " k" + shortZyxText(window.kernel);
  if (namesOther(layer.type)) text += (joinsTwo(layer.type) ? " with " : " of ") + printable(layer.other);
  if (changesSites(layer.type)) text += " s" + shortZyxText(window.stride);
  if (changesSites(layer.type) && window.padding != Vec3i{}) text += " p" + shortZyxText(window.padding);
  if (window.dilation != Vec3i{1, 1, 1}) text += " d" + shortZyxText(window.dilation);
  if (setsChannels(layer.type) && layer.outChannels > 0) text += fmt::format(" → {}", layer.outChannels);
  return text;
}

void validate(const SparseNet& net) {
  if (net.layers.empty() || net.layers.size() > kMostLayers)
    throw UsageError(fmt::format("a net has from 1 to {} layers", kMostLayers));
  if (net.extraZ < 0 || net.extraZ > kLongestStep)
    throw UsageError(fmt::format("extra_z must be from 0 to {}", kLongestStep));
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    if (const std::string failure = refusalOf([&] { validate(net.layers[i]); }); !failure.empty())
      throw UsageError(layerName(i, net.layers[i]) + ": " + failure);
  }
  wiringOf(net);
}

void requireAllWeightsOrNone(const SparseNet& net) {
  std::vector<std::string> lacking;
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    const NetLayer& layer = net.layers[i];
    if (hasWeights(layer.type)
            ? layer.weights.empty()
            : layer.type == LayerType::BatchNorm && (layer.mean.empty() || layer.variance.empty()))
      lacking.push_back(layerName(i, layer));
  }
  if (net.checkpoint.empty() && !net.files().empty() && !lacking.empty())
    throw Error("the net has trained values from files, but no weights for " + joined(lacking, ", ") +
                ", which would run on made-up ones. Give every convolution its weights and every batch norm "
                "its mean and variance, or none");
}

int leastDepth(const SparseNet& net) {
  const std::vector<LayerInputs> wiring = wiringOf(net);
  std::vector<std::int64_t> depths(net.layers.size() + 1, 1);
  for (std::size_t i = net.layers.size(); i-- > 0;) {
    const KernelWindow window = net.layers[i].effectiveWindow();
    // An inverse layer's output has the depth of its strided layer's input.
    const std::size_t source =
        net.layers[i].type == LayerType::Inverse ? wiring[wiring[i].other - 1].from : wiring[i].from;
    depths[source] = std::clamp<std::int64_t>(
        (depths[i + 1] - 1) * window.stride.z + window.span(2) - 2 * window.padding.z, depths[source],
        kMostCellsAlong);
  }
  return static_cast<int>(depths[0]);
}

}  // namespace voxelscope
