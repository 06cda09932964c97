#include "core/sparse/training.hpp"

#include "core/base/parallel.hpp"
#include "core/sparse/weights.hpp"

#include <map>

namespace voxelscope {
namespace {

// Halfway to the least float16, and halfway past the largest.
constexpr double kRoundsToZero = 0x1p-25;
constexpr double kRoundsToInfinity = 65520;

double carriedScale(const SparseJob& job) {
  const SparseJob::Backward& wanted = job.backward.value();
  return wanted.inHalves ? wanted.lossScale : 1;
}

Tensor times(Tensor tensor, double factor) {
  for (float& value : tensor.values) value = static_cast<float>(value * factor);
  return tensor;
}

Tensor seedOf(const SparseJob& job, const SparseTensor& last) {
  const std::vector<std::size_t>& shape = last.features->shape;
  const TensorPtr& given = job.backward.value().gradient;
  if (given && given->shape != shape)
    throw Error(job.backward.value().source + ": its shape is " + shapeText(given->shape) +
                ", and the gradient of " + job.nameOf(job.steps.size()) + " must be " + shapeText(shape));
  return times(given ? *given : Tensor{shape, Buffer<float>(last.features->values.size(), 1.0F)},
               carriedScale(job));
}

HalfRange rangeOf(const Tensor& gradient, double scale) {
  HalfRange range;
  for (const float value : gradient.values) {
    const double size = std::isnan(value) ? INFINITY : std::abs(value);
    range.nonZero += size > 0 ? 1 : 0;
    range.underflows += size > 0 && size * scale <= kRoundsToZero ? 1 : 0;
    range.overflows += size * scale >= kRoundsToInfinity ? 1 : 0;
    range.largest = std::max(range.largest, size);
  }
  return range;
}

std::size_t parametersOf(const SparseStep& step) {
  return (step.weights ? step.weights->values.size() : 0) +
         step.outChannels * ((step.bias ? 1 : 0) + (step.norm ? 2 : 0));
}

}  // namespace

void HalfRange::add(const HalfRange& more) {
  *this = {nonZero + more.nonZero, underflows + more.underflows, overflows + more.overflows,
           std::max(largest, more.largest)};
}

HalfRange BackwardRun::range() const {
  HalfRange all;
  for (const LayerGradient& layer : layers) {
    all.add(layer.ofOutput);
    all.add(layer.ofParameters);
  }
  return all;
}

std::optional<double> BackwardRun::largestScale() const {
  const double largest = range().largest;
  if (largest == 0 || !std::isfinite(largest)) return std::nullopt;
  return std::exp2(std::ceil(std::log2(kRoundsToInfinity / largest)) - 1);
}

Tensor rowLengths(const Tensor& rows) {
  Tensor lengths = Tensor::ofShape({rows.shape[0]});
  for (std::size_t row = 0; row < rows.shape[0]; ++row) {
    double squares = 0;
    for (const double value : std::span(rows.values).subspan(row * rows.shape[1], rows.shape[1]))
      squares += value * value;
    lengths.values[row] = static_cast<float>(std::sqrt(squares));
  }
  return lengths;
}

BackwardRun runBackward(SparseRunner& runner, const SparseJob& job, const SparseTensor& last,
                        const Task& task) {
  const Gradients all = runner.gradients(seedOf(job, last), task);
  const double scale = job.backward.value().lossScale;
  const auto unscaled = [carried = carriedScale(job)](const TensorPtr& tensor) {
    return tensor && carried != 1 ? std::make_shared<const Tensor>(times(*tensor, 1 / carried)) : tensor;
  };
  BackwardRun run{unscaled(all.ofValues[0]), std::vector<LayerGradient>(job.steps.size())};
  parallelFor(run.layers.size(), [&](std::size_t i) {
    LayerGradient& layer = run.layers[i];
    const TensorPtr ofOutput = unscaled(all.ofValues[i + 1]);
    if (!ofOutput) return;
    layer.sizes = std::make_shared<const Tensor>(rowLengths(*ofOutput));
    layer.ofOutput = rangeOf(*ofOutput, scale);
    std::ranges::transform(all.ofSteps[i], layer.parameters.begin(), unscaled);
    for (const TensorPtr& each : layer.parameters)
      layer.ofParameters.add(each ? rangeOf(*each, scale) : HalfRange());
  });
  return run;
}

void timeBackward(BackwardRun& run, SparseRunner& runner, const SparseJob& job, const SparseTensor& last,
                  const PassTimer& timer) {
  const Tensor seed = seedOf(job, last);
  const std::vector<StageStatistics> stages =
      timer.laps([&] { return runner.trainingStages(seed, timer.task()); }).stages;
  for (std::size_t i = 0; i < run.layers.size(); ++i) {
    run.layers[i].forward = timeOfPart(stages, i, LayerPart::Forward).value_or(Statistics());
    run.layers[i].backward = timeOfPart(stages, i, LayerPart::Backward).value_or(Statistics());
    run.layers[i].book = timeOfPart(stages, i, LayerPart::BackwardBook);
  }
}

std::vector<std::pair<std::string, TensorPtr>> namedGradients(const BackwardRun& run, const SparseJob& job,
                                                              const SparseNet& net) {
  std::vector<std::pair<std::string, TensorPtr>> named{{std::string(kNetInput), run.ofInput}};
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const SparseStep& step = job.steps[i];
    const ParameterGradients like = step.norm ? ParameterGradients{step.norm->gamma, step.norm->beta}
                                              : ParameterGradients{step.weights, step.bias};
    for (std::size_t part = 0; part < like.size() && like.at(part); ++part) {
      const TensorPtr& found = run.layers[i].parameters.at(part);
      Tensor own = found ? *found : times(*like.at(part), 0);
      named.emplace_back(net.labelOf(i) + "." + filesOf(step.type)[part].inCheckpoint,
                         std::make_shared<const Tensor>(
                             part == 0 && step.weights ? inLayout(own, step, job.layout) : std::move(own)));
    }
  }
  return named;
}

double TrainingMemory::sitesWithin(double bytes) const {
  return ofSites == 0 ? 0
                      : std::floor(std::max(0.0, bytes - static_cast<double>(fixed)) /
                                   static_cast<double>(ofSites) * static_cast<double>(inputSites));
}

TrainingMemory trainingMemory(const SparseJob& job, const std::vector<LayerFacts>& facts,
                              std::size_t valueBytes) {
  const auto bytesOf = [&](std::size_t value) {
    return (value == 0 ? job.input->size() : facts[value - 1].sites) * job.channelsOf(value) * valueBytes;
  };
  TrainingMemory memory{.layers = {},
                        .ofSites = bytesOf(0) + job.input->size() * sizeof(Site),
                        .inputSites = job.input->size()};
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const SparseStep& step = job.steps[i];
    // A strided book is needed in both directions, and an inverse layer uses those two.
    const std::size_t entries = !step.buildsBook || step.type == LayerType::Inverse
                                    ? 0
                                    : facts[i].sites + (changesSites(step.type) ? facts[i].inSites : 0);
    const std::size_t kept = bytesOf(i + 1) + entries * step.window.taps() * sizeof(std::int32_t) +
                             (step.makesSites() ? facts[i].sites * sizeof(Site) : 0);
    memory.layers.push_back({kept, bytesOf(i + 1) + parametersOf(step) * sizeof(float)});
    memory.ofSites += kept;
    memory.fixed += 2 * parametersOf(step) * sizeof(float);
  }
  std::map<std::size_t, std::size_t> alive{{job.steps.size(), bytesOf(job.steps.size())}};
  std::size_t most = 0;
  for (const Reversal& reversal : reversalsOf(job)) {
    for (const std::size_t value : job.steps[reversal.step].operands()) alive[value] = bytesOf(value);
    std::size_t now = 0;
    for (const auto& [value, bytes] : alive) now += bytes;
    most = std::max(most, now);
    alive.erase(reversal.step + 1);
  }
  memory.ofSites += most;
  return memory;
}

}  // namespace voxelscope
