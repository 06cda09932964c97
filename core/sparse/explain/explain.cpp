#include "core/sparse/explain/explain.hpp"

#include "core/base/text.hpp"
#include "core/sparse/explain/mistakes.hpp"
#include "core/sparse/explain/replay.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using Cause = std::optional<MismatchCause>;

std::string errorText(const SparseDifference& d) {
  if (!d.sameSites())
    return fmt::format("{} only in A and {} only in B", formatCount(d.onlyInA, "site"),
                       formatCount(d.onlyInB));
  if (d.nonFiniteMismatches > 0)
    return formatCount(d.nonFiniteMismatches, "value") + " not finite on one side";
  return fmt::format("a relative error of {:.2g}", d.relative);
}

Cause swappedIndices(const SparseTensor& ours, const SparseTensor& theirs, double tolerance) {
  const auto sites = std::make_shared<Buffer<Site>>(*theirs.sites);
  for (Site& site : *sites) std::swap(site.x, site.z);
  if (*sites == *theirs.sites) return std::nullopt;
  const SparseDifference swapped = compareTensors(ours, {theirs.space, sites, theirs.features});
  if (!swapped.sameSites()) return std::nullopt;
  const bool agree = swapped.error() <= tolerance;
  return MismatchCause{
      "swapped", std::string("B's indices are (batch, x, y, z). With x and z swapped, it has A's sites") +
                     (agree ? " and values." : ", though other values.")};
}

Cause overflow(const SparseTensor& ours, const SparseTensor& theirs, double tolerance) {
  constexpr float kLargestHalf = 65504;
  const SiteIndex index(*theirs.sites);
  std::size_t stuck = 0;
  std::size_t large = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const std::int32_t row = index.find((*ours.sites)[i]);
    for (std::size_t c = 0; row != kNoRow && c < ours.channels(); ++c) {
      // Either side may be the one in float16.
      const auto [least, most] = std::minmax({std::abs(ours.row(i)[c]), std::abs(theirs.row(row)[c])});
      if (least == most || !(std::isinf(most) || least == kLargestHalf)) continue;
      ++stuck;
      large += least >= kLargestHalf * (1 - tolerance) ? 1 : 0;
    }
  }
  if (large == 0 || 2 * large < stuck) return std::nullopt;
  return MismatchCause{
      "overflow",
      fmt::format(
          "float16 overflows: {} should lie beyond 65,504, and one side has infinity or that limit there.",
          formatCount(large, "value"))};
}

Cause droppedSites(const SparseTensor& ours, const SparseDifference& d, double tolerance) {
  if (d.onlyInA == 0 || d.onlyInB > 0 || d.matched == 0) return std::nullopt;
  std::size_t inner = 0;
  std::size_t innerOff = 0;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    const Vec3i cell = (*ours.sites)[i].cell();
    const Vec3i room = lowest(cell, ours.space.shape - cell - Vec3i{1, 1, 1});
    const int depth = std::min({room.x, room.y, room.z});
    inner += std::isnan(d.bySite[i]) && depth > 0 ? 1 : 0;
    innerOff += d.bySite[i] * d.relative > tolerance * d.largest && depth > 1 ? 1 : 0;
  }
  if (innerOff > 0) return std::nullopt;
  if (inner == 0)
    return MismatchCause{"border", fmt::format("B lacks {}, all on the grid's border, and the rest agree. "
                                               "Check its spatial shape, and its test of the bounds.",
                                               formatCount(d.onlyInA, "site"))};
  return MismatchCause{
      "dropped", fmt::format("B lacks {} of {}, and the rest agree. Its buffer of sites may be too small.",
                             formatCount(d.onlyInA), formatCount(ours.size(), "site"))};
}

class Search {
public:
  Search(const SparseReport& report, std::size_t layer, const Task& task)
      : m_report(report),
        m_replay(report, task),
        m_layer(layer),
        m_theirs(*report.run(1)->outputs[layer]),
        m_ours(m_replay.run(layer, report.job.steps)),
        m_plain(compareTensors(*m_ours, m_theirs)) {}

  MismatchCause run() const {
    const double tolerance = m_report.request.tolerance;
    Cause cause = swappedIndices(*m_report.tensorAfter(m_layer + 1), m_theirs, tolerance);
    if (!cause) cause = overflow(*m_ours, m_theirs, tolerance);
    if (!cause) cause = firstMistake();
    if (!cause) cause = droppedSites(*m_ours, m_plain, tolerance);
    return cause.value_or(MismatchCause{"unexplained",
                                        "No other layout, flip, swap of axes, padding, bias or eps explains "
                                        "it. Check that both sides have the same weights."});
  }

  std::string finding() const { return errorText(m_plain); }

private:
  Cause firstMistake() const {
    constexpr std::size_t kMostTriedSingly = 9;
    const std::vector<std::size_t> span = m_replay.spanOf(m_layer);
    for (const Mistake& mistake : usualMistakes()) {
      // Other sites take another padding, and other weights leave the sites as they are.
      if ((mistake.key == "padding") == m_plain.sameSites()) continue;
      if (Cause cause = tryIn(mistake, span)) return cause;
      for (std::size_t i = 0; span.size() > 1 && span.size() <= kMostTriedSingly && i < span.size(); ++i) {
        if (Cause cause = tryIn(mistake, {span[i]})) return cause;
      }
    }
    return std::nullopt;
  }

  Cause tryIn(const Mistake& mistake, std::vector<std::size_t> layers) const {
    std::vector<SparseStep> steps = m_report.job.steps;
    std::erase_if(layers, [&](std::size_t i) { return !mistake.make(steps[i]); });
    double error = INFINITY;
    const auto replay = [&] { error = compareTensors(*m_replay.run(m_layer, steps), m_theirs).error(); };
    // A mistake that cannot run, such as a padding that leaves no output, is not the one that B made.
    if (layers.empty() || !refusalOf(replay).empty()) return std::nullopt;
    if (!(error <= std::max(m_report.request.tolerance, 1e-5) && error < m_plain.error() / 4))
      return std::nullopt;
    const bool quirk = mistake.key == "layout" && layers.size() == 1 && steps[layers[0]].window.taps() == 1;
    const std::string place = layers.size() > 1
                                  ? " in " + formatCount(layers.size(), "layer") + " up to it"
                                  : (layers[0] == m_layer ? "" : " in " + m_report.job.nameOf(layers[0] + 1));
    return MismatchCause{
        mistake.key, fmt::format("With {}{}, the relative error is {:.2g}.{}", mistake.phrase, place, error,
                                 quirk ? " spconv 2 reads a 1 x 1 x 1 kernel as [Cin, Cout]." : "")};
  }

  const SparseReport& m_report;
  Replay m_replay;
  std::size_t m_layer;
  const SparseTensor& m_theirs;
  SparseTensorPtr m_ours;
  SparseDifference m_plain;
};

Cause otherInput(const SparseReport& report) {
  const SparseTensorPtr& theirs = report.run(1)->input;
  if (!theirs) return std::nullopt;
  const SparseDifference d = compareTensors(*report.voxels.tensor, *theirs);
  if (d.error() <= report.request.tolerance) return std::nullopt;
  return swappedIndices(*report.voxels.tensor, *theirs, report.request.tolerance)
      .value_or(
          MismatchCause{"input", "The inputs differ already, with " + errorText(d) +
                                     ". Check the range, the caps on points and voxels, and the fields."});
}

}  // namespace

SparseDiagnosis diagnose(const SparseReport& report, const Task& task) {
  const std::optional<std::size_t> first = report.firstBadLayer();
  SparseDiagnosis found;
  if (!first && !report.sides[1].side.isFile()) return found;
  found.alone.resize(report.layers());
  const Replay replay(report, task);
  std::vector<std::size_t> faulty;
  std::string unchecked;
  for (std::size_t i = 0; i < report.layers(); ++i) {
    task.report("Running each layer alone", static_cast<double>(i) / static_cast<double>(report.layers()));
    const SparseTensorPtr& theirs = report.run(1)->outputs[i];
    if (!theirs) continue;
    const std::string refusal = refusalOf(
        [&] { found.alone[i] = compareTensors(*replay.run(i, report.job.steps), *theirs).error(); });
    if (unchecked.empty() && !refusal.empty())
      unchecked = report.job.nameOf(i + 1) + " could not be run alone: " + refusal;
    if (found.alone[i] > report.request.tolerance) faulty.push_back(i);
  }
  if (!first) return found;
  if (const Cause cause = otherInput(report)) found.causes.push_back(*cause);
  if (faulty.empty() && found.causes.empty() && !unchecked.empty())
    found.causes.push_back({"unexplained", "The cause is unknown, since " + unchecked + "."});
  if (faulty.empty() && found.causes.empty())
    found.causes.push_back({"accumulated",
                            "Run alone on B's input, every layer is within the tolerance. Small errors have "
                            "added up, as float16's do."});
  if (faulty.empty() || (!found.causes.empty() && found.causes[0].key == "swapped")) return found;
  task.report("Looking for the cause", 0);
  const Search search(report, faulty[0], task);
  MismatchCause& cause = found.causes.emplace_back(search.run());
  cause.evidence = fmt::format(
      "Run alone on B's input, {} has {}, so the fault is {}. {} {}",
      faulty[0] == first && found.causes.size() == 1 ? "that layer" : report.job.nameOf(faulty[0] + 1),
      search.finding(),
      replay.spanOf(faulty[0]).size() == 1 ? "its own" : "in it or in the layers before it that B lacks",
      cause.evidence,
      faulty.size() == 1 ? "No other layer differs when it is run alone."
                         : formatCount(faulty.size() - 1, "later layer") + " would differ alone too.");
  return found;
}

}  // namespace voxelscope
