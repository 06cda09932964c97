#include "core/sparse/site_probe.hpp"

#include "core/base/text.hpp"
#include "core/sparse/display/site_layer.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

std::vector<SiteProbe::Rule> rulesOf(Site out, const KernelWindow& window, const SiteIndex& inputs) {
  std::vector<SiteProbe::Rule> rules;
  for (int tap = 0; tap < window.taps(); ++tap) {
    const Site in = window.inputOf(out, window.placeOf(tap));
    if (const std::int32_t row = inputs.find(in); row != kNoRow) rules.push_back({tap, row, in});
  }
  return rules;
}

void traceBack(SiteProbe& probe, const SparseReport& report, const Task& task) {
  probe.field = {probe.row};
  std::vector<std::string> counts{"1"};
  for (std::size_t layer = probe.layer + 1; layer-- > 0;) {
    const SparseStep& step = report.job.steps[layer];
    if (step.type == LayerType::Relu) continue;
    task.throwIfCancelled();
    const SiteIndex inputs(*report.tensorAfter(layer)->sites);
    std::vector<std::int32_t> rows;
    for (const std::int32_t row : probe.field) {
      for (const auto& rule : rulesOf((*report.tensorAfter(layer + 1)->sites)[row], step.window, inputs))
        rows.push_back(rule.inRow);
    }
    std::ranges::sort(rows);
    rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
    probe.field = std::move(rows);
    counts.push_back(formatCount(probe.field.size()));
  }
  probe.trace = "Sites, layer by layer: " + joined(counts, " ← ");
}

}  // namespace

SiteProbePtr probeSite(const SparseReport& report, std::size_t layer, Site site, const Task& task) {
  const Buffer<Site>& sites = *report.tensorAfter(layer + 1)->sites;
  const auto found = std::ranges::find(sites, site);
  if (found == sites.end()) return nullptr;
  SiteProbe probe{layer, site, static_cast<std::int32_t>(found - sites.begin()),
                  report.job.steps[layer].window};
  probe.rules = rulesOf(site, probe.window, SiteIndex(*report.tensorAfter(layer)->sites));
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
  const std::size_t first = traces ? 0 : probe.layer;
  Vec3d cells{1, 1, 1};
  for (std::size_t layer = probe.layer + 1; layer-- > first;) {
    const KernelWindow& window = report.job.steps[layer].window;
    for (int axis = 0; axis < 3; ++axis)
      cells[axis] = (cells[axis] - 1) * window.stride[axis] + window.span(axis);
  }
  const Box<double> reach = boxAfter(first, cells);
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
