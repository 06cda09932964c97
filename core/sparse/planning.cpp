// The half of job.hpp that works a net out for an input.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/sparse/weights.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

bool isSorted(const SparseTensor& tensor) {
  return std::ranges::is_sorted(*tensor.sites, {}, [&](Site site) { return tensor.space.keyOf(site); });
}

/// Layers with one window on one set of sites activate the same ones, and so can be added together.
std::size_t levelAfter(const SparseJob& job, const SparseStep& step) {
  if (step.window == KernelWindow() && (step.level > 0 || isSorted(*job.input))) return step.level;
  const auto twin = std::ranges::find_if(job.steps, [&](const SparseStep& other) {
    return changesSites(other.type) && other.level == step.level && other.window == step.window;
  });
  return twin != job.steps.end() ? twin->outLevel : job.levels();
}

void requireSameSites(const SparseJob& job, const SparseStep& step) {
  if (job.levelOf(step.other) != step.level)
    throw Error(fmt::format("it reads {}, which does not have the sites of {}", job.nameOf(step.from),
                            job.nameOf(step.other)));
}

void join(const SparseJob& job, SparseStep& step) {
  requireSameSites(job, step);
  const std::size_t second = job.channelsOf(step.other);
  if (step.type == LayerType::Add && second != step.inChannels)
    throw Error(fmt::format("it would add the {} of {} to the {} of {}", formatCount(second, "channel"),
                            job.nameOf(step.other), step.inChannels, job.nameOf(step.from)));
  if (step.type == LayerType::Concat) step.outChannels += second;
  if (step.outChannels > kMostChannels)
    throw Error("it would have over " + formatCount(kMostChannels, "channel"));
}

SparseStep nextStep(const SparseJob& job, const NetLayer& layer, LayerInputs inputs) {
  const auto [from, other] = inputs;
  const KernelWindow window = layer.effectiveWindow();
  const SiteSpace in = job.spaceOf(from);
  const std::size_t index = job.steps.size();
  SparseStep step{layer.type,
                  window,
                  in,
                  outputSpace(in, window),
                  job.channelsOf(from),
                  job.channelsOf(from),
                  job.levelOf(from),
                  job.levelOf(from),
                  index,
                  false,
                  from,
                  other,
                  layer.name};
  if (changesSites(step.type)) step.outLevel = levelAfter(job, step);
  if (joinsTwo(step.type)) join(job, step);
  if (step.type == LayerType::Inverse) {
    requireSameSites(job, step);
    const SparseStep& strided = job.steps[other - 1];
    std::tie(step.window, step.out, step.outLevel) = std::tuple(strided.window, strided.in, strided.level);
    if (layer.window.taps() > 1 && layer.window.kernel != strided.window.kernel)
      throw Error("its kernel must be that of " + job.nameOf(other));
  }
  if (step.type == LayerType::Reduce) {
    step.outChannels = layer.outChannels;
    if (step.inChannels % step.outChannels != 0)
      throw Error(fmt::format("its {} cannot be summed into {}", formatCount(step.inChannels, "channel"),
                              step.outChannels));
  }
  // Only submanifold layers on the same sites can share a book.
  if (step.hasSymmetricBook())
    step.book = std::ranges::find_if(job.steps,
                                     [&](const SparseStep& earlier) {
                                       return earlier.hasSymmetricBook() && earlier.level == step.level &&
                                              earlier.window == window;
                                     }) -
                job.steps.begin();
  step.buildsBook = hasTaps(step.type) && step.book == index;
  return step;
}

/// A job with as many steps as worked, and why the next did not.
struct Attempt {
  SparseJob job;
  std::string failure = {};
};

Attempt attempt(SparseJob job, const SparseNet& net, WeightFiller filler) {
  for (const LayerInputs inputs : wiringOf(net)) {
    const std::size_t index = job.steps.size();
    const std::string failure = refusalOf([&] {
      SparseStep step = nextStep(job, net.layers[index], inputs);
      filler.fill(step, index);
      job.steps.push_back(std::move(step));
    });
    if (!failure.empty()) return {job, layerName(index, net.layers[index]) + ": " + failure};
  }
  return {job};
}

}  // namespace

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

SparseJob planJob(SparseTensorPtr input, const SparseNet& net, const TensorSource& files,
                  const CheckpointPtr& checkpoint) {
  using enum WeightLayout;
  validate(net);
  const auto with = [&](WeightLayout layout) {
    return attempt({input, {}, layout}, net, {net, layout, files, checkpoint});
  };
  // Files of the user's own that have a step's shape are taken as they are. A checkpoint is a framework's.
  Attempt best = with(net.layout == Inferred && checkpoint ? Spconv2 : net.layout);
  const bool settled = net.layout != Inferred || net.files().empty() || (best.failure.empty() && !checkpoint);
  for (const WeightLayout layout : {Spconv1, Torch, Spconv21}) {
    if (settled) break;
    Attempt other = with(layout);
    if (best.failure.empty() && other.failure.empty() && !other.job.sameNetAs(best.job))
      throw Error(fmt::format(
          "the weights' shapes fit the layouts of both {} and {}. Choose one in Layout (--layout)",
          choiceOf(best.job.layout).key, choiceOf(layout).key));
    if (other.job.steps.size() > best.job.steps.size()) best = std::move(other);
  }
  if (!best.failure.empty()) throw Error(best.failure);
  return best.job;
}

}  // namespace voxelscope
