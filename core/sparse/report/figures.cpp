#include "core/sparse/report/figures.hpp"

#include "core/base/text.hpp"
#include "core/lessons/run_figures.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/text.hpp"

namespace voxelscope {

Figures figuresOf(const SparseReport& report, std::size_t layer) {
  Figures figures;
  if (!report.facts || layer >= report.facts->size()) return figures;
  const LayerFacts& facts = report.facts->at(layer);
  figures.values = {{"layer.in", formatCount(facts.inSites)},
                    {"layer.out", formatCount(facts.sites)},
                    {"layer.growth", formatRatio(shareOf(facts.sites, facts.inSites))},
                    {"layer.new", formatCount(facts.newSites)},
                    {"layer.pairs", formatCount(facts.pairs)},
                    {"layer.pairs_a_site", formatNumber(shareOf(facts.pairs, facts.sites), 2)},
                    {"layer.occupancy", formatShare(facts.occupancy)},
                    {"layer.multiply_adds", formatLarge(facts.multiplyAdds)},
                    {"layer.dense_multiply_adds", formatLarge(report.job.steps[layer].denseMultiplyAdds())}};
  if (const std::vector<LayerTimes>& timed = report.run(0)->layerTimes; !timed.empty()) {
    if (timed[layer].compute.count > 0)
      figures.values["layer.time"] = formatDuration(timed[layer].compute.median);
    if (const auto& book = timed[layer].book)
      figures.values["layer.book_time"] = formatDuration(book->median);
  }
  if (const SparseDifference* d = report.difference(layer))
    figures.values["layer.error"] = formatNumber(d->relative, 2);
  if (const auto last = report.comparedLayer())
    figures.values["last_error"] = formatNumber(report.difference(*last)->relative, 2);
  if (const auto first = report.firstBadLayer())
    figures.values["first_bad_layer"] = std::to_string(*first + 1);
  if (const auto& found = report.diagnosis) {
    if (const std::optional<double> alone = layer < found->alone.size() ? found->alone[layer] : std::nullopt)
      figures.values["layer.alone_error"] = formatNumber(*alone, 2);
    if (!found->causes.empty()) figures.values["cause"] = found->causes.back().key;
  }
  addParameterFigures(figures, kSparseParameters, report.request);
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

}  // namespace voxelscope
