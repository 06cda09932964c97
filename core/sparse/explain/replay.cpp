#include "core/sparse/explain/replay.hpp"

#include "core/sparse/cpu/padded_rows.hpp"

#include <map>
#include <set>

namespace voxelscope {
namespace {

/// Zeros where the tensor lacks a site.
Tensor featuresAt(const SparseTensor& tensor, const Buffer<Site>& sites) {
  if (*tensor.sites == sites) return *tensor.features;
  const SiteIndex index(*tensor.sites);
  Tensor features{{sites.size(), tensor.channels()}, Buffer<float>(sites.size() * tensor.channels(), 0.0F)};
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if (const std::int32_t row = index.find(sites[i]); row != kNoRow)
      std::ranges::copy(tensor.row(row), &features.values[i * tensor.channels()]);
  }
  return features;
}

SparseTensorPtr sorted(const SparseTensorPtr& tensor) {
  const auto keyOf = [&](Site site) { return tensor->space.keyOf(site); };
  if (std::ranges::is_sorted(*tensor->sites, {}, keyOf)) return tensor;
  const auto sites = std::make_shared<Buffer<Site>>(*tensor->sites);
  std::ranges::sort(*sites, {}, keyOf);
  return makeSparseTensor(tensor->space, sites, featuresAt(*tensor, *sites));
}

/// `other` is a second operand, or for an inverse layer any tensor on its output's sites. Both are sorted.
SparseTensorPtr runAlone(SparseStep step, const SparseTensor& in, const SparseTensor& other,
                         const Task& task) {
  const bool inverse = step.type == LayerType::Inverse;
  step.in = inverse ? other.space : in.space;
  step.out = inverse ? step.in : outputSpace(step.in, step.window);
  const SitesPtr sites =
      changesSites(step.type) ? activatedSites(*in.sites, step, task) : (inverse ? other : in).sites;
  PaddedRows first;
  PaddedRows second;
  PaddedRows out;
  first.assign(*in.features);
  if (joinsTwo(step.type)) second.assign(featuresAt(other, *sites));
  out.reshape(sites->size(), step.outChannels);
  const RowFinish finish(step.outChannels, step.norm, step.type == LayerType::Relu);
  RuleBook book;
  if (inverse) {
    SparseStep strided = step;
    strided.type = LayerType::Convolution;
    RuleBook forward;
    forward.build(*sites, *in.sites, strided, task);
    book.turn(forward, sites->size());
  } else if (hasTaps(step.type)) {
    book.build(*in.sites, *sites, step, task);
  }
  hasTaps(step.type) ? applyBook(RowBlockLayer(step), book, first, out, finish, task)
                     : mixRows(step.type, first, second, out, finish, task);
  return makeSparseTensor(step.out, sites, out.unpadded());
}

}  // namespace

SparseTensorPtr Replay::theirs(std::size_t value) const {
  const SparseRun& run = *m_report.run(1);
  if (value > 0) return run.outputs[value - 1];
  return run.input ? run.input : m_report.voxels.tensor;
}

SparseTensorPtr Replay::anyOn(std::size_t level) const {
  std::optional<std::size_t> first;
  for (std::size_t value = 0; value <= m_report.layers(); ++value) {
    if (m_report.job.levelOf(value) != level) continue;
    if (theirs(value)) return theirs(value);
    first = first.value_or(value);
  }
  return m_report.tensorAfter(first.value_or(0));
}

std::vector<std::size_t> Replay::spanOf(std::size_t layer) const {
  std::set<std::size_t> span{layer};
  for (std::size_t i = layer + 1; i-- > 0;) {
    for (const std::size_t value : m_report.job.steps[i].operands()) {
      if (span.contains(i) && !theirs(value)) span.insert(value - 1);
    }
  }
  return {span.begin(), span.end()};
}

SparseTensorPtr Replay::run(std::size_t layer, const std::vector<SparseStep>& steps) const {
  std::map<std::size_t, SparseTensorPtr> values;
  for (const std::size_t i : spanOf(layer)) {
    const SparseStep& step = steps[i];
    for (const std::size_t value : step.operands()) {
      if (!values.contains(value)) values[value] = sorted(theirs(value));
    }
    const SparseTensorPtr other =
        step.type == LayerType::Inverse ? sorted(anyOn(step.outLevel)) : values[step.other];
    values[i + 1] = runAlone(step, *values[step.from], *other, m_task);
  }
  return values[layer + 1];
}

}  // namespace voxelscope
