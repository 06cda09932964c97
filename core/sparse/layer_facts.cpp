#include "core/sparse/layer_facts.hpp"

#include "core/sparse/rule_book.hpp"

#include <algorithm>
#include <map>

namespace voxelscope {
namespace {

void markNewSites(LayerFacts& facts, const KernelWindow& window, const SparseTensor& in,
                  const SparseTensor& out) {
  // An output's own block is the `stride` cells in the middle of its window.
  const auto ownerOf = [&](int index, int axis) {
    const int shifted =
        index + window.padding[axis] - std::max(0, (window.span(axis) - window.stride[axis] + 1) / 2);
    return shifted < 0 ? -1 : shifted / window.stride[axis];
  };
  const SiteIndex outputs(*out.sites);
  facts.isNew.assign(out.size(), 1);
  for (const Site site : *in.sites) {
    const std::int32_t row =
        outputs.find({site.batch, ownerOf(site.z, 2), ownerOf(site.y, 1), ownerOf(site.x, 0)});
    if (row != kNoRow) facts.isNew[row] = 0;
  }
  facts.newSites = std::ranges::count(facts.isNew, 1);
}

void countPairs(LayerFacts& facts, const SparseStep& step, const SparseTensor& in, const SparseTensor& out,
                const Task& task) {
  RuleBook book;
  book.build(*in.sites, *out.sites, step, task);
  facts.bytes += book.bytes();
  for (int tap = 0; tap < step.window.taps(); ++tap)
    facts.pairs += out.size() - std::ranges::count(book.rowsOf(tap), kNoRow);
}

std::size_t fullestFrame(const SparseTensor& tensor) {
  if (tensor.space.batches == 1) return tensor.size();
  std::map<std::int32_t, std::size_t> counts;
  std::size_t most = 0;
  for (const Site site : *tensor.sites) most = std::max(most, ++counts[site.batch]);
  return most;
}

}  // namespace

std::vector<LayerFacts> factsOf(const SparseJob& job, const std::vector<SparseTensorPtr>& outputs,
                                const Task& task) {
  std::vector<LayerFacts> all;
  for (const SparseStep& step : job.steps) {
    const SparseTensor& in = step.from == 0 ? *job.input : *outputs[step.from - 1];
    const SparseTensor& out = *outputs[all.size()];
    LayerFacts facts{.inSites = in.size(),
                     .sites = out.size(),
                     .sitesInFullestFrame = fullestFrame(out),
                     .occupancy = static_cast<double>(out.size()) / step.out.cells(),
                     .bytes = out.size() * (step.outChannels * sizeof(float) +
                                            (changesSites(step.type) ? sizeof(Site) : 0))};
    if (step.book < all.size()) facts.pairs = all[step.book].pairs;
    if (step.type == LayerType::Inverse) {
      facts.pairs = all[step.other - 1].pairs;
      facts.bytes += out.size() * step.window.taps() * sizeof(std::int32_t);
    } else if (step.buildsBook) {
      countPairs(facts, step, in, out, task);
    }
    facts.grows = changesSites(step.type) && out.size() > in.size();
    if (changesSites(step.type)) markNewSites(facts, step.window, in, out);
    if (step.weights)
      facts.multiplyAdds =
          static_cast<double>(facts.pairs) * static_cast<double>(step.inChannels * step.outChannels);
    all.push_back(std::move(facts));
  }
  return all;
}

SparseDifference compareTensors(const SparseTensor& a, const SparseTensor& b) {
  SparseDifference d{.bySite = Buffer<float>(a.size(), NAN)};
  const bool sameOrder = *a.sites == *b.sites;
  const SiteIndex index(sameOrder ? std::span<const Site>() : *b.sites);
  double magnitude = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const std::int32_t row = sameOrder ? static_cast<std::int32_t>(i) : index.find((*a.sites)[i]);
    if (row == kNoRow) continue;
    ++d.matched;
    const std::span<const float> ofA = a.row(i);
    const std::span<const float> ofB = b.row(row);
    double worst = 0;
    for (std::size_t c = 0; c < ofA.size(); ++c) {
      if (std::isfinite(ofB[c])) magnitude = std::max<double>(magnitude, std::abs(ofB[c]));
      if (ofA[c] == ofB[c] || (std::isnan(ofA[c]) && std::isnan(ofB[c]))) continue;
      const double gap = std::abs(double{ofA[c]} - ofB[c]);
      worst = std::isfinite(gap) ? std::max(worst, gap) : INFINITY;
      if (!std::isfinite(gap)) {
        ++d.nonFiniteMismatches;
        continue;
      }
      d.largest = std::max(d.largest, gap);
      d.mean += gap;
    }
    d.bySite[i] = static_cast<float>(worst);
  }
  d.onlyInA = a.size() - d.matched;
  d.onlyInB = b.size() - d.matched;
  d.mean /= static_cast<double>(std::max<std::size_t>(1, d.matched * a.channels()));
  d.relative = d.largest > 0 ? d.largest / magnitude : 0;
  return d;
}

}  // namespace voxelscope
