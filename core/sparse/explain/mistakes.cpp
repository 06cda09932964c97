#include "core/sparse/explain/mistakes.hpp"

#include "core/base/error.hpp"
#include "core/sparse/weights.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

bool replaceWeights(SparseStep& step, Tensor weights) {
  if (weights.values == step.weights->values) return false;
  step.weights = std::make_shared<const Tensor>(std::move(weights));
  return true;
}

Mistake misread(WeightLayout stored, WeightLayout read) {
  const auto nameOf = [](WeightLayout layout) {
    return choiceOf(layout == WeightLayout::Inferred ? WeightLayout::Spconv2 : layout).label;
  };
  return {
      "layout",
      fmt::format("weights that are stored in {}'s layout and read in {}'s", nameOf(stored), nameOf(read)),
      [=](SparseStep& step) {
        if (!step.weights) return false;
        SparseStep convolution = step;  // A linear layer's matrix can be misread as well.
        if (step.type == LayerType::Linear) convolution.type = LayerType::Submanifold;
        return replaceWeights(
            step, fromLayout(inLayout(*step.weights, convolution, stored).values, convolution, read));
      }};
}

/// `source` gives the tap whose weights a tap gets.
Mistake withTapsMoved(const char* key, std::string phrase,
                      const std::function<int(const KernelWindow&, Vec3i)>& source) {
  return {key, std::move(phrase), [source](SparseStep& step) {
            if (!step.weights) return false;
            Tensor moved = *step.weights;
            const std::size_t taps = step.window.taps();
            for (std::size_t row = 0; row < step.outChannels * taps; ++row) {
              const std::size_t from =
                  row / taps * taps + source(step.window, step.window.placeOf(static_cast<int>(row % taps)));
              std::copy_n(&step.weights->values[from * step.inChannels], step.inChannels,
                          &moved.values[row * step.inChannels]);
            }
            return replaceWeights(step, std::move(moved));
          }};
}

Mistake flipped(std::string_view axes) {
  return withTapsMoved("flipped",
                       axes.size() == 1 ? fmt::format("the kernel flipped along {}", axes)
                                        : "the kernel flipped along all axes",
                       [axes](const KernelWindow& window, Vec3i tap) {
                         for (const char axis : axes)
                           tap[axis - 'x'] = window.kernel[axis - 'x'] - 1 - tap[axis - 'x'];
                         return (tap.z * window.kernel.y + tap.y) * window.kernel.x + tap.x;
                       });
}

Mistake swapped() {
  return withTapsMoved("swapped", "x and z swapped in the kernel", [](const KernelWindow& window, Vec3i tap) {
    return (tap.x * window.kernel.y + tap.y) * window.kernel.z + tap.z;
  });
}

Mistake padded(Vec3i padding) {
  return {"padding", "a padding of " + shortZyxText(padding), [padding](SparseStep& step) {
            return changesSites(step.type) && std::exchange(step.window.padding, padding) != padding;
          }};
}

std::vector<Mistake> listMistakes() {
  using enum WeightLayout;
  std::vector<Mistake> all{flipped("xyz"), swapped()};
  for (const WeightLayout stored : {Spconv1, Inferred, Torch, Spconv21}) {
    for (const WeightLayout read : {Inferred, Spconv1, Torch, Spconv21}) all.push_back(misread(stored, read));
  }
  for (const char* axis : {"x", "y", "z"}) all.push_back(flipped(axis));
  for (const Vec3i padding : {Vec3i{0, 0, 0},
                              {1, 1, 1},
                              {1, 1, 0},
                              {0, 0, 1},
                              {0, 1, 1},
                              {1, 0, 0},
                              {1, 0, 1},
                              {0, 1, 0},
                              {2, 2, 2}})
    all.push_back(padded(padding));
  all.push_back(
      {"bias", "no bias", [](SparseStep& step) { return std::exchange(step.bias, nullptr) != nullptr; }});
  for (const double eps : {1e-5, 1e-3})
    all.push_back({"eps", fmt::format("an eps of {}", eps), [eps](SparseStep& step) {
                     return step.norm && std::exchange(step.norm->eps, eps) != eps;
                   }});
  return all;
}

}  // namespace

const std::vector<Mistake>& usualMistakes() {
  static const std::vector<Mistake> all = listMistakes();
  return all;
}

void plantMistake(SparseJob& job, const SparseRequest& request) {
  if (request.planted == PlantedMistake::None) return;
  std::vector<std::size_t> products;
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    if (job.steps[i].weights) products.push_back(i);
  }
  const std::size_t layer = request.plantedLayer == 0 && !products.empty() ? products[products.size() / 2]
                                                                           : request.plantedLayer - 1;
  const std::array mistakes{misread(WeightLayout::Spconv1, WeightLayout::Inferred), flipped("xyz"),
                            swapped()};
  if (layer >= job.steps.size() ||
      !mistakes.at(static_cast<std::size_t>(request.planted) - 1).make(job.steps[layer]))
    throw Error("that mistake would change nothing in the chosen layer. Choose a convolution");
}

}  // namespace voxelscope
