#include "core/sparse/weights.hpp"

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

enum Axis { kOut, kTaps, kIn };
using Order = std::array<Axis, 3>;

Order orderOf(const SparseStep& step, WeightLayout layout) {
  using enum WeightLayout;
  if (step.type == LayerType::Linear || layout == Inferred || layout == Spconv2) return {kOut, kTaps, kIn};
  // PyTorch's inverse is ConvTranspose3d, whose inputs come first.
  if (layout == Torch)
    return step.type == LayerType::Inverse ? Order{kIn, kOut, kTaps} : Order{kOut, kIn, kTaps};
  return layout == Spconv1 ? Order{kTaps, kIn, kOut} : Order{kTaps, kOut, kIn};
}

std::vector<std::size_t> shapeIn(const SparseStep& step, WeightLayout layout) {
  const auto kernel = step.window.kernel.as<std::size_t>();
  std::vector<std::size_t> shape;
  for (const Axis axis : orderOf(step, layout)) {
    if (axis != kTaps) shape.push_back(axis == kOut ? step.outChannels : step.inChannels);
    if (axis == kTaps && step.type != LayerType::Linear)
      shape.insert(shape.end(), {kernel.z, kernel.y, kernel.x});
  }
  return shape;
}

/// Calls `visit` with each weight's place in a step and in the layout.
template <class Visit>
void forEachWeight(const SparseStep& step, WeightLayout layout, const Visit& visit) {
  const std::array extents{step.outChannels, static_cast<std::size_t>(step.window.taps()), step.inChannels};
  // spconv 2 multiplies a 1 x 1 x 1 kernel as a plain matrix, and reads it as [Cin, Cout] whatever its shape
  // says.
  const bool asMatrix = layout == WeightLayout::Spconv2 && step.type != LayerType::Linear &&
                        extents[kTaps] == 1 &&
                        (step.type != LayerType::Convolution || step.window.stride == Vec3i{1, 1, 1});
  const Order order = orderOf(step, asMatrix ? WeightLayout::Spconv1 : layout);
  std::array<std::size_t, 3> strides{};
  std::tie(strides.at(order[2]), strides.at(order[1]), strides.at(order[0])) =
      std::tuple(1, extents.at(order[2]), extents.at(order[2]) * extents.at(order[1]));
  std::size_t own = 0;
  for (std::size_t to = 0; to < extents[kOut]; ++to) {
    for (std::size_t tap = 0; tap < extents[kTaps]; ++tap) {
      for (std::size_t from = 0; from < extents[kIn]; ++from)
        visit(own++, to * strides[kOut] + tap * strides[kTaps] + from * strides[kIn]);
    }
  }
}

Tensor blankWeights(const SparseStep& step) {
  const auto kernel = step.window.kernel.as<std::size_t>();
  return Tensor::ofShape({step.outChannels, kernel.z, kernel.y, kernel.x, step.inChannels});
}

/// The output channels of weights of this shape. 0 if they do not fit the step.
std::size_t channelsIn(const std::vector<std::size_t>& shape, SparseStep step, WeightLayout layout) {
  for (const std::size_t extent : shape) {
    step.outChannels = extent;
    if (extent <= kMostChannels && shapeIn(step, layout) == shape) return extent;
  }
  return 0;
}

std::string misfitText(const std::vector<std::size_t>& shape, SparseStep step, WeightLayout layout) {
  step.outChannels = 0;
  std::vector<std::string> wanted;
  for (const std::size_t extent : shapeIn(step, layout))
    wanted.push_back(extent == 0 ? "Cout" : std::to_string(extent));
  std::string text = fmt::format("its shape is {}, and for {} the weights must be [{}]", shapeText(shape),
                                 formatCount(step.inChannels, "input channel"), joined(wanted, ", "));
  for (const Choice<WeightLayout>& other : std::span(kWeightLayouts).subspan(1)) {
    if (channelsIn(shape, step, other.value) > 0)
      return text + fmt::format(". It has {}'s layout, unlike the rest of the net", other.label);
  }
  return text + (step.from == 0 ? ". Choose the input's channels in Features (--fields)" : "");
}

/// He's rule, for the third or so of the taps that fire on a surface: values then keep their size in depth.
Tensor seededWeights(const SparseStep& step, Random random) {
  Tensor weights = blankWeights(step);
  const float bound =
      std::sqrt(6 / static_cast<float>(step.inChannels * std::max(1, step.window.taps() / 3)));
  for (float& value : weights.values) value = random.between(-bound, bound);
  return weights;
}

void requireFinite(const std::string& source, const Tensor& tensor, const char* what) {
  // A dense backend multiplies them by empty cells too, so the backends would disagree.
  if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); }))
    throw Error(source + ": " + what + " NaN or infinity");
}

}  // namespace

Tensor inLayout(const Tensor& own, const SparseStep& step, WeightLayout layout) {
  Tensor stored = Tensor::ofShape(shapeIn(step, layout));
  forEachWeight(step, layout,
                [&](std::size_t i, std::size_t place) { stored.values[place] = own.values[i]; });
  return stored;
}

Tensor fromLayout(std::span<const float> stored, const SparseStep& step, WeightLayout layout) {
  Tensor own = blankWeights(step);
  forEachWeight(step, layout, [&](std::size_t i, std::size_t place) { own.values[i] = stored[place]; });
  return own;
}

void WeightFiller::fill(SparseStep& step, std::size_t index) {
  if (hasWeights(step.type)) fillProduct(step, index);
  if (step.type == LayerType::BatchNorm) fillNorm(step, index);
}

WeightFiller::Found WeightFiller::find(std::size_t layer, LayerText path) const {
  const NetLayer& own = m_net.layers[layer];
  if (!(own.*path).empty()) return {own.*path, m_files(own.*path)};
  if (!m_checkpoint) return {};
  const std::span<const LayerFile> files = filesOf(own.type);
  const std::string key =
      m_net.labelOf(layer) + "." + std::ranges::find(files, path, &LayerFile::path)->inCheckpoint;
  return {m_net.checkpoint + ", key " + printable(m_checkpoint->prefix + key), m_checkpoint->find(key)};
}

TensorPtr WeightFiller::vectorOf(std::size_t layer, LayerText path, std::size_t channels,
                                 const char* what) const {
  const auto [source, tensor] = find(layer, path);
  if (!tensor) return nullptr;
  if (tensor->shape != std::vector{channels})
    throw Error(fmt::format("{}: its shape is {}, and the {} must be [{}]", source, shapeText(tensor->shape),
                            what, channels));
  requireFinite(source, *tensor, "it holds");
  return tensor;
}

void WeightFiller::fillProduct(SparseStep& step, std::size_t index) {
  // Making more would take seconds, before any backend could say that running them takes hours.
  constexpr std::size_t kMostSeeded = 150'000'000;
  const auto asked = static_cast<std::size_t>(m_net.layers[index].outChannels);
  const Random random(m_net.seed, m_products++);
  if (const auto [source, stored] = find(index, &NetLayer::weights); stored) {
    step.outChannels = channelsIn(stored->shape, step, m_layout);
    if (step.outChannels == 0) throw Error(source + ": " + misfitText(stored->shape, step, m_layout));
    if (asked > 0 && asked != step.outChannels)
      throw Error(fmt::format("{}: its shape is {}, and out_channels is {}", source, shapeText(stored->shape),
                              asked));
    requireFinite(source, *stored, "the weights hold");
    step.weights = std::make_shared<const Tensor>(fromLayout(stored->values, step, m_layout));
  } else {
    if (asked > 0) step.outChannels = asked;
    m_seeded += step.outChannels * step.inChannels * step.window.taps();
    if (m_seeded > kMostSeeded)
      throw Error(fmt::format(
          "it brings the net to {}, and the limit is {}; use fewer channels, or weights from files",
          formatCount(m_seeded, "seeded weight"), formatCount(kMostSeeded)));
    step.weights = std::make_shared<const Tensor>(seededWeights(step, random));
  }
  step.bias = vectorOf(index, &NetLayer::bias, step.outChannels, "bias");
}

void WeightFiller::fillNorm(SparseStep& step, std::size_t index) const {
  const std::size_t channels = step.inChannels;
  const auto part = [&](LayerText path, const char* what, double otherwise) {
    const TensorPtr given = vectorOf(index, path, channels, what);
    return given ? given
                 : std::make_shared<const Tensor>(
                       Tensor{{channels}, Buffer<float>(channels, static_cast<float>(otherwise))});
  };
  const double eps = m_net.layers[index].eps;
  const Normalisation& norm = step.norm.emplace(
      Normalisation{part(&NetLayer::gamma, "gamma", 1), part(&NetLayer::beta, "beta", 0),
                    part(&NetLayer::mean, "mean", 0), part(&NetLayer::variance, "variance", 1 - eps), eps});
  for (std::size_t channel = 0; channel < channels; ++channel) {
    if (norm.variance->values[channel] < 0 || !(norm.deviation(channel) > 0))
      throw Error(fmt::format("{}: channel {} has a variance of {}", find(index, &NetLayer::variance).source,
                              channel, norm.variance->values[channel]));
  }
}

}  // namespace voxelscope
