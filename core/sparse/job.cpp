#include "core/sparse/job.hpp"

#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace voxelscope {
namespace {

SiteSpace outputSpace(const SiteSpace& in, const KernelWindow& window) {
  SiteSpace out = in;
  for (int axis = 2; axis >= 0; --axis) {
    const int room = in.shape[axis] + 2 * window.padding[axis] - window.span(axis);
    if (room < 0)
      throw Error(
          fmt::format("its output would have no size: along {} its kernel spans {} cells, and its input has "
                      "{} with a padding of {}",
                      "xyz"[axis], window.span(axis), in.shape[axis], window.padding[axis]));
    out.shape[axis] = room / window.stride[axis] + 1;
  }
  if (out.cells() > kMostSparseCells)
    throw Error(fmt::format("its output would have over {:.0e} cells", kMostSparseCells));
  return out;
}

/// He's rule, for the third or so of the taps that fire on a surface: values then keep their size in depth.
TensorPtr seededWeights(std::vector<std::size_t> shape, const SparseStep& step, Random random) {
  Tensor weights = Tensor::ofShape(std::move(shape));
  const float bound =
      std::sqrt(6 / static_cast<float>(step.inChannels * std::max(1, step.window.taps() / 3)));
  for (float& value : weights.values) value = random.between(-bound, bound);
  return std::make_shared<const Tensor>(std::move(weights));
}

void requireLayout(const std::string& path, const std::vector<std::size_t>& shape, Vec3<std::size_t> k,
                   std::size_t in) {
  const auto fits = [&](std::size_t outAxis, std::vector<std::size_t> layout) {
    if (shape.size() != layout.size() || shape[outAxis] == 0 || shape[outAxis] > kMostChannels) return false;
    layout[outAxis] = shape[outAxis];
    return shape == layout;
  };
  if (fits(0, {0, k.z, k.y, k.x, in})) return;
  std::string hint;
  if (fits(4, {k.z, k.y, k.x, in, 0})) hint = ". That is spconv 1's layout: transpose it by (4, 0, 1, 2, 3)";
  if (fits(0, {0, in, k.z, k.y, k.x})) hint = ". That is PyTorch's layout: transpose it by (0, 2, 3, 4, 1)";
  throw Error(fmt::format(
      "{}: its shape is {}, and the weights must be [Cout, kz, ky, kx, Cin] = [Cout, {}, {}, {}, {}]{}", path,
      shapeText(shape), k.z, k.y, k.x, in, hint));
}

/// Making more would take seconds, before any backend could say that running them takes hours.
constexpr std::size_t kMostSeeded = 150'000'000;

void addWeights(SparseStep& step, const NetLayer& layer, const TensorSource& files, Random random,
                std::size_t& seeded) {
  if (!layer.weights.empty()) step.weights = files(layer.weights);
  const auto kernel = step.window.kernel.as<std::size_t>();
  if (step.weights) requireLayout(layer.weights, step.weights->shape, kernel, step.inChannels);
  if (step.weights) step.outChannels = step.weights->shape[0];
  if (layer.outChannels > 0) step.outChannels = layer.outChannels;
  const std::vector<std::size_t> shape{step.outChannels, kernel.z, kernel.y, kernel.x, step.inChannels};
  if (!step.weights) {
    seeded += step.outChannels * step.inChannels * step.window.taps();
    if (seeded > kMostSeeded)
      throw Error(fmt::format(
          "it brings the net to {}, and the limit is {}; use fewer channels, or weights from files",
          formatCount(seeded, "seeded weight"), formatCount(kMostSeeded)));
    step.weights = seededWeights(shape, step, random);
  }
  if (step.weights->shape != shape)
    throw Error(fmt::format("{}: its shape is {}, and out_channels is {}", layer.weights,
                            shapeText(step.weights->shape), step.outChannels));
  if (!layer.bias.empty()) step.bias = files(layer.bias);
  if (step.bias && step.bias->shape != std::vector{step.outChannels})
    throw Error(fmt::format("{}: its shape is {}, and the bias must be [{}]", layer.bias,
                            shapeText(step.bias->shape), step.outChannels));
  // A dense backend multiplies them by empty cells too, so the backends would disagree.
  if (!std::ranges::all_of(step.weights->values, [](float value) { return std::isfinite(value); }))
    throw Error(layer.weights + ": the weights hold NaN or infinity");
}

SparseStep nextStep(const SparseJob& job, const NetLayer& layer) {
  const std::vector<SparseStep>& steps = job.steps;
  const SiteSpace in = steps.empty() ? job.input->space : steps.back().out;
  const std::size_t channels = steps.empty() ? job.input->channels() : steps.back().outChannels;
  const KernelWindow window = layer.effectiveWindow();
  SparseStep step{layer.type,
                  window,
                  in,
                  outputSpace(in, window),
                  channels,
                  channels,
                  steps.empty() ? 0 : steps.back().outLevel(),
                  steps.size(),
                  false};
  // Only submanifold layers on the same sites can share a book.
  if (step.type == LayerType::Submanifold)
    step.book = std::ranges::find_if(steps,
                                     [&](const SparseStep& other) {
                                       return other.type == step.type && other.level == step.level &&
                                              other.window == window;
                                     }) -
                steps.begin();
  step.buildsBook = step.type != LayerType::Relu && step.book == steps.size();
  return step;
}

}  // namespace

Buffer<float> SparseStep::weightMatrices(std::size_t rows, std::size_t columns) const {
  const std::size_t taps = window.taps();
  Buffer<float> matrices(taps * rows * columns, 0.0F);
  for (std::size_t to = 0; to < outChannels; ++to) {
    for (std::size_t tap = 0; tap < taps; ++tap) {
      for (std::size_t from = 0; from < inChannels; ++from)
        matrices[(tap * rows + from) * columns + to] = weight(to, tap, from);
    }
  }
  return matrices;
}

Buffer<float> SparseStep::paddedBias(std::size_t columns) const {
  Buffer<float> padded(columns, 0.0F);
  if (bias) std::ranges::copy(bias->values, padded.begin());
  return padded;
}

std::size_t SparseStep::mostOutputsOfOne() const {
  std::size_t most = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const int every = window.stride[axis] / std::gcd(window.stride[axis], window.dilation[axis]);
    most *= (window.kernel[axis] + every - 1) / every;
  }
  return most;
}

double SparseStep::denseMultiplyAdds() const {
  return weights ? out.cells() * static_cast<double>(weights->values.size()) : 0;
}

double SparseJob::expectedMultiplyAdds() const {
  auto sites = static_cast<double>(input->size());
  double sum = 0;
  for (const SparseStep& step : steps) {
    sites = std::min(sites * std::cbrt(step.out.cells() / step.in.cells()), step.out.cells());
    if (hasWeights(step.type))
      sum += sites * std::pow(step.window.taps(), 2.0 / 3) *
             static_cast<double>(step.inChannels * step.outChannels);
  }
  return sum;
}

double SparseJob::denseMultiplyAdds() const {
  double sum = 0;
  for (const SparseStep& step : steps) sum += step.denseMultiplyAdds();
  return sum;
}

bool SparseJob::sameNetAs(const SparseJob& other) const {
  const auto same = [](const TensorPtr& a, const TensorPtr& b) {
    return a == b || (a && b && a->values == b->values);
  };
  return std::ranges::equal(steps, other.steps, [&](const SparseStep& a, const SparseStep& b) {
    return a.type == b.type && a.window == b.window && a.in == b.in && a.inChannels == b.inChannels &&
           a.outChannels == b.outChannels && same(a.weights, b.weights) && same(a.bias, b.bias);
  });
}

SparseJob planJob(SparseTensorPtr input, const SparseNet& net, const TensorSource& files) {
  validate(net);
  SparseJob job{std::move(input)};
  // Counted apart, so that adding a ReLU or a pool leaves the seeded weights as they were.
  std::uint64_t weighted = 0;
  std::size_t seeded = 0;
  for (const NetLayer& layer : net.layers) {
    const std::size_t index = job.steps.size();
    const std::string failure = refusalOf([&] {
      SparseStep step = nextStep(job, layer);
      if (hasWeights(layer.type)) addWeights(step, layer, files, Random(net.seed, weighted++), seeded);
      job.steps.push_back(std::move(step));
    });
    if (!failure.empty()) throw Error(layerName(index, layer.type) + ": " + failure);
  }
  return job;
}

}  // namespace voxelscope
