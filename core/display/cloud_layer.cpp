#include "core/display/cloud_layer.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/las_classes.hpp"
#include "core/display/orbit_camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>

namespace voxelscope {
namespace {

using Kind = CloudColouring::Kind;

ColourScale scaleFor(const Cloud& cloud, const std::function<double(std::size_t)>& valueOf,
                     std::string unit) {
  const Subset subset(cloud.points.size(), kScaleSample);
  std::vector<double> values;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    if (isFinite(cloud.points[subset[i]])) values.push_back(valueOf(subset[i]));
  }
  return fitScale(std::move(values), std::move(unit));
}

Colour classColour(double code) {
  if (!(code >= 0 && code < 256)) return {};
  const auto index = static_cast<std::size_t>(code);
  return index < kLasClasses.size() ? opaque(kLasClasses[index].colour) : distinctColour(index);
}

/// The commonest first, since the strip has room for a few.
Legend classLegend(const Cloud& cloud, const Field& classes) {
  std::array<std::size_t, 256> counts{};
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    if (isFinite(cloud.points[i]) && classes[i] >= 0 && classes[i] < 256)
      ++counts.at(static_cast<std::size_t>(classes[i]));
  }
  std::multimap<std::size_t, std::size_t, std::greater<>> byCount;
  for (std::size_t code = 0; code < counts.size(); ++code) {
    if (counts[code] > 0) byCount.emplace(counts[code], code);
  }
  Legend legend{"Class"};
  for (const auto& [count, code] : byCount)
    legend.swatches.push_back(
        {classColour(static_cast<double>(code)),
         fmt::format("{} {}", code, code < kLasClasses.size() ? kLasClasses[code].name : "")});
  return legend;
}

}  // namespace

std::vector<CloudColouring> cloudColourings(const Cloud& cloud) {
  std::vector<CloudColouring> choices;
  if (!cloud.colours.empty()) choices.push_back({Kind::Rgb, 0, "RGB"});
  const Field* intensity = cloud.field("intensity");
  if (intensity != nullptr)
    choices.push_back(
        {Kind::Field, static_cast<std::size_t>(intensity - cloud.fields.data()), intensity->name});
  choices.emplace_back();
  for (std::size_t i = 0; i < cloud.fields.size(); ++i) {
    if (&cloud.fields[i] != intensity) choices.push_back({Kind::Field, i, cloud.fields[i].name});
  }
  return choices;
}

LayerPtr makeCloudLayer(const Cloud& cloud, const CloudColouring& colouring, UpAxis up, const Clip& clip,
                        const DrawBudget& budget, const Task& task) {
  return std::make_shared<const Layer>(cloudLayer(cloud, colouring, up, clip, budget, task));
}

Layer cloudLayer(const Cloud& cloud, const CloudColouring& colouring, UpAxis up, const Clip& clip,
                 const DrawBudget& budget, const Task& task) {
  Layer layer;
  const Vec3d upward = directionOf(up);
  const auto valueOf = [&](std::size_t i) {
    return colouring.kind == Kind::Field ? cloud.fields.at(colouring.field)[i]
                                         : dot(cloud.position(i), upward);
  };
  Legend& legend = layer.legend;
  legend.title =
      colouring.kind == Kind::Height ? "Height along " + std::string(axisName(up)) : colouring.label;
  const bool byClass = colouring.kind == Kind::Field && &cloud.fields.at(colouring.field) == classesOf(cloud);
  if (byClass) {
    legend = classLegend(cloud, *classesOf(cloud));
  } else if (colouring.kind == Kind::Rgb) {
    legend.title = "Each point's own colour";
  } else {
    legend.scale =
        scaleFor(cloud, valueOf,
                 colouring.kind == Kind::Height ? " " + std::string(cloud.coordinates.unitSymbol()) : "");
  }

  const Subset subset(cloud.points.size(), budget.points);
  Marks& marks = layer.points;
  marks.positions.resize(subset.size());
  marks.colours.resize(subset.size());
  std::atomic<bool> anyMissing = false;
  const auto colourOf = [&](std::size_t point) {
    if (byClass) return classColour(valueOf(point));
    if (!legend.scale) return cloud.colours[point];
    const double value = valueOf(point);
    return std::isnan(value) ? Colour{} : legend.scale->colour(value);
  };
  Chunks::ofSize(subset.size(), 1U << 16U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    for (std::size_t i = begin; i < end; ++i) {
      marks.positions[i] = cloud.points[subset[i]];
      marks.colours[i] = colourOf(subset[i]);
      if (marks.colours[i].a != 0 || !isFinite(marks.positions[i])) continue;
      marks.colours[i] = kMissingColour;
      anyMissing.store(true, std::memory_order_relaxed);
    }
  });
  if (clip || cloud.finitePoints < cloud.points.size()) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < subset.size(); ++i) {
      marks.colours[kept] = marks.colours[i];
      if (clip.contains(marks.positions[i])) marks.positions[kept++] = marks.positions[i];
    }
    marks.positions.resize(kept);
    marks.colours.resize(kept);
  }

  if (anyMissing) legend.swatches.push_back({kMissingColour, "no value"});
  if (!subset.complete())
    layer.note =
        fmt::format("Showing {} of {}", formatCount(marks.size()), formatCount(cloud.finitePoints, "point"));
  if (marks.size() > budget.mostWithoutStandIn()) layer.whileMoving = standInFor(marks, budget);
  return layer;
}

}  // namespace voxelscope
