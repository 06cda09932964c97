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
    figures.values["layer.time"] = formatDuration(timed[layer].compute.median);
    if (const auto& book = timed[layer].book)
      figures.values["layer.book_time"] = formatDuration(book->median);
  }
  addParameterFigures(figures, kSparseParameters, report.request);
  addSpeedupFigures(figures, speedups(report));
  return figures;
}

}  // namespace voxelscope
