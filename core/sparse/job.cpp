#include "core/sparse/job.hpp"

#include <algorithm>
#include <numeric>

namespace voxelscope {

Buffer<float> Normalisation::table(std::size_t length) const {
  Buffer<float> values(4 * length, 0.0F);
  for (std::size_t channel = 0; channel < mean->values.size(); ++channel) {
    const std::array<double, 4> own{scale(channel), shift(channel), mean->values[channel],
                                    1 / deviation(channel)};
    for (std::size_t i = 0; i < own.size(); ++i) values[i * length + channel] = static_cast<float>(own.at(i));
  }
  return values;
}

SparseStep SparseStep::transposed() const {
  SparseStep turned = *this;
  std::swap(turned.inChannels, turned.outChannels);
  turned.bias.reset();
  Tensor values =
      Tensor::ofShape({inChannels, weights->shape[1], weights->shape[2], weights->shape[3], outChannels});
  const std::size_t taps = window.taps();
  for (std::size_t i = 0; i < values.values.size(); ++i) {
    const std::size_t tap = i / outChannels % taps;
    values.values[i] =
        weight(i % outChannels, hasSymmetricBook() ? taps - 1 - tap : tap, i / outChannels / taps);
  }
  turned.weights = std::make_shared<const Tensor>(std::move(values));
  return turned;
}

Buffer<float> SparseStep::weightMatrices(std::size_t rows, std::size_t columns) const {
  const std::size_t taps = window.taps();
  Buffer<float> matrices(taps * rows * columns, 0.0F);
  for (std::size_t to = 0; to < outChannels; ++to) {
    for (std::size_t tap = 0; tap < taps; ++tap) {
      for (std::size_t channel = 0; channel < inChannels; ++channel)
        matrices[(tap * rows + channel) * columns + to] = weight(to, tap, channel);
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

std::size_t SparseJob::levels() const {
  return steps.empty() ? 1 : std::ranges::max_element(steps, {}, &SparseStep::outLevel)->outLevel + 1;
}

std::string SparseJob::nameOf(std::size_t value) const {
  return value == 0 ? "the input" : layerName(value - 1, steps.at(value - 1));
}

double SparseJob::expectedMultiplyAdds() const {
  double sum = 0;
  for (const SparseStep& step : steps) {
    const double sites =
        std::min(static_cast<double>(input->size()) * std::cbrt(step.out.cells() / input->space.cells()),
                 step.out.cells());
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
  const auto normOf = [](const SparseStep& step) {
    return step.norm ? step.norm->table(step.outChannels) : Buffer<float>();
  };
  return std::ranges::equal(steps, other.steps, [&](const SparseStep& a, const SparseStep& b) {
    return a.type == b.type && a.window == b.window && a.in == b.in && a.inChannels == b.inChannels &&
           a.outChannels == b.outChannels && same(a.weights, b.weights) && same(a.bias, b.bias) &&
           a.from == b.from && a.other == b.other && a.outLevel == b.outLevel && normOf(a) == normOf(b);
  });
}

}  // namespace voxelscope
