#include "core/sparse/report/training_text.hpp"

#include "core/base/share.hpp"
#include "core/sparse/report/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

std::string durationOf(const Statistics& ms) {
  return ms.count > 0 ? formatDuration(ms.median) : "";
}

std::string shareText(std::size_t part, const HalfRange& range) {
  return part == 0 ? "0%" : formatShare(shareOf(part, range.nonZero));
}

std::string timeSentence(const BackwardRun& run) {
  double forward = 0;
  double backward = 0;
  double books = 0;
  for (const LayerGradient& layer : run.layers) {
    forward += layer.backward.count > 0 ? layer.forward.median : 0;
    backward += layer.backward.count > 0 ? layer.backward.median : 0;
    books += layer.book ? layer.book->median : 0;
  }
  if (backward == 0) return {};
  return fmt::format(
      "With no layer fusion, the layers take {} forward and {} backward, or {:.2f} times as long. Preparing "
      "their rule books for it takes {} more.",
      formatDuration(forward), formatDuration(backward), backward / forward, formatDuration(books));
}

}  // namespace

Table backwardTable(const SparseReport& report) {
  Table table{{"layer", "forward", "backward", "ratio", "its book", "kept", "gradients", "largest",
               "underflow", "overflow"}};
  const TrainingMemory memory = report.memoryToTrain();
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const LayerGradient& own = report.backward(0)->layers[i];
    HalfRange range = report.exactBackward()->layers[i].ofOutput;
    range.add(report.exactBackward()->layers[i].ofParameters);
    table.push_back({layerLabel(report, i), durationOf(own.forward),
                     own.sizes ? durationOf(own.backward) : "unused",
                     own.backward.count > 0 && own.forward.median > 0
                         ? fmt::format("{:.2f}", own.backward.median / own.forward.median)
                         : "",
                     durationOf(own.book.value_or(Statistics())), formatBytes(memory.layers[i].kept),
                     formatBytes(memory.layers[i].gradients), formatError(range.largest),
                     shareText(range.underflows, range), shareText(range.overflows, range)});
  }
  return table;
}

std::optional<std::pair<std::string, double>> gradientError(const SparseReport& report) {
  if (report.backward(1) == nullptr) return std::nullopt;
  const auto ours = namedGradients(*report.backward(0), report.job, report.request.net);
  const auto theirs = namedGradients(*report.backward(1), report.job, report.request.net);
  std::pair<std::string, double> worst{ours[0].first, 0};
  for (std::size_t i = 0; i < ours.size(); ++i) {
    double gaps = 0;
    double squares = 0;
    for (std::size_t k = 0; k < ours[i].second->values.size(); ++k) {
      const double b = theirs[i].second->values.at(k);
      gaps += std::pow(ours[i].second->values[k] - b, 2);
      squares += b * b;
    }
    if (const double error = gaps == 0 ? 0 : std::sqrt(gaps / squares); !(error <= worst.second))
      worst = {ours[i].first, std::isnan(error) ? INFINITY : error};
  }
  return worst;
}

std::vector<std::string> backwardSentences(const SparseReport& report) {
  const SparseRequest& request = report.request;
  const HalfRange range = report.exactBackward()->range();
  const std::optional<double> most = report.exactBackward()->largestScale();
  const TrainingMemory memory = report.memoryToTrain();
  const double sites = memory.sitesWithin(1e9 * request.cardGigabytes);
  std::vector<std::string> sentences{
      timeSentence(*report.backward(0)),
      fmt::format("At a loss scale of {}, float16 rounds {} of the gradients to 0, and {} overflow.{}",
                  formatNumber(request.lossScale, 6), shareText(range.underflows, range),
                  shareText(range.overflows, range),
                  most ? " None overflows at a scale of up to " + formatNumber(*most, 6) + "." : ""),
      fmt::format(
          "Training on this input needs {}, so {} GB fit a batch of {}, or {} inputs like this one. That "
          "counts this net alone, with no optimiser.",
          formatBytes(memory.ofSites + memory.fixed), request.cardGigabytes,
          formatCount(static_cast<std::uint64_t>(sites), "site"),
          formatCount(static_cast<std::uint64_t>(sites) / std::max<std::size_t>(memory.inputSites, 1)))};
  if (const auto error = gradientError(report))
    sentences.push_back(
        fmt::format("The gradient that differs most from side B's is {}, with a relative error of {}.",
                    inQuotes(error->first), formatError(error->second)));
  std::erase(sentences, "");
  return sentences;
}

}  // namespace voxelscope
