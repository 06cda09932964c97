#include "core/sparse/site_probe.hpp"

#include "core/base/text.hpp"
#include "core/sparse/display/site_layer.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

std::vector<SiteProbe::Rule> rulesOf(Site out, const SparseStep& step, const SiteIndex& inputs) {
  const KernelWindow& window = step.window;
  std::vector<SiteProbe::Rule> rules;
  for (int tap = 0; tap < window.taps(); ++tap) {
    const Site in = step.type == LayerType::Inverse ? window.outputOf(out, window.placeOf(tap))
                                                    : window.inputOf(out, window.placeOf(tap));
    if (const std::int32_t row = inputs.find(in); row != kNoRow) rules.push_back({tap, row, in});
  }
  return rules;
}

void traceBack(SiteProbe& probe, const SparseReport& report, const Task& task) {
  std::vector<std::set<std::int32_t>> rowsOf(probe.layer + 2);
  rowsOf.back() = {probe.row};
  std::vector<std::string> counts{"1"};
  for (std::size_t layer = probe.layer + 1; layer-- > 0;) {
    const SparseStep& step = report.job.steps[layer];
    const std::set<std::int32_t> rows = std::exchange(rowsOf[layer + 1], {});
    if (rows.empty()) continue;
    task.throwIfCancelled();
    if (!hasTaps(step.type)) {
      for (const std::size_t value : step.operands()) rowsOf[value].insert(rows.begin(), rows.end());
      continue;
    }
    const SiteIndex inputs(*report.tensorAfter(step.from)->sites);
    for (const std::int32_t row : rows) {
      for (const auto& rule : rulesOf((*report.tensorAfter(layer + 1)->sites)[row], step, inputs))
        rowsOf[step.from].insert(rule.inRow);
    }
    counts.push_back(formatCount(rowsOf[step.from].size()));
  }
  probe.field.assign(rowsOf[0].begin(), rowsOf[0].end());
  constexpr std::ptrdiff_t kAtEachEnd = 7;
  if (std::ssize(counts) > 2 * kAtEachEnd + 1)
    *(counts.erase(counts.begin() + kAtEachEnd + 1, counts.end() - kAtEachEnd) - 1) = "…";
  probe.trace = "Sites, layer by layer: " + joined(counts, " ← ");
}

/// How many cells of a value, along each axis, one site of a layer's output can depend on.
Vec3d reachOf(const SparseJob& job, std::size_t layer, std::size_t value) {
  std::vector<Vec3d> cells(layer + 2);
  cells.back() = {1, 1, 1};
  for (std::size_t i = layer + 1; i-- > value;) {
    const KernelWindow& window = job.steps[i].window;
    Vec3d read = cells[i + 1];
    for (int axis = 0; axis < 3 && cells[i + 1].x > 0; ++axis)
      read[axis] = job.steps[i].type == LayerType::Inverse
                       ? (read[axis] + window.span(axis) - 2) / window.stride[axis] + 1
                       : (read[axis] - 1) * window.stride[axis] + window.span(axis);
    for (const std::size_t operand : job.steps[i].operands()) cells[operand] = highest(cells[operand], read);
  }
  return cells[value];
}

}  // namespace

SiteProbePtr probeSite(const SparseReport& report, std::size_t layer, Site site, const Task& task) {
  const Buffer<Site>& sites = *report.tensorAfter(layer + 1)->sites;
  const auto found = std::ranges::find(sites, site);
  if (found == sites.end()) return nullptr;
  SiteProbe probe{layer, site, static_cast<std::int32_t>(found - sites.begin()),
                  report.job.steps[layer].window};
  probe.rules = rulesOf(site, report.job.steps[layer],
                        SiteIndex(*report.tensorAfter(report.job.steps[layer].from)->sites));
  const Vec3d at = report.placementAfter(layer + 1).centreOf(site);
  probe.title = fmt::format("Row {}: {}", probe.row, siteText(site));
  probe.detail =
      fmt::format("At {:.2f}, {:.2f}, {:.2f} {}. {} of {} fired.", at.x, at.y, at.z, report.input->unit(),
                  probe.rules.size(), formatCount(probe.window.taps(), "tap"));
  if (const auto& isNew = report.facts->at(layer).isNew; !isNew.empty() && isNew[probe.row] != 0)
    probe.detail += " It is new: its own block is empty.";
  traceBack(probe, report, task);
  return std::make_shared<const SiteProbe>(std::move(probe));
}

Annotation annotate(const SparseReport& report, const SiteProbe& probe, bool traces) {
  const auto boxAfter = [&](std::size_t count, Vec3d cells) {
    const Vec3d centre = report.placementAfter(probe.layer + 1).centreOf(probe.site) - report.input->origin();
    const Vec3d pitch = report.placementAfter(count).pitch;
    const Vec3d half = Vec3d{cells.x * pitch.x, cells.y * pitch.y, cells.z * pitch.z} / 2;
    return Box<double>{centre - half, centre + half};
  };
  const std::size_t first = traces ? 0 : report.job.steps[probe.layer].from;
  const Box<double> reach = boxAfter(first, reachOf(report.job, probe.layer, first));
  Annotation marks{reach.centre(),
                   length(reach.size()) / 2,
                   {},
                   edgesOf(reach, kRingColour, Stroke::Style::Dashed),
                   {},
                   {},
                   false};
  std::ranges::copy(edgesOf(boxAfter(probe.layer + 1, {1, 1, 1}), kChosenSiteColour),
                    std::back_inserter(marks.strokes));
  return marks;
}

}  // namespace voxelscope
