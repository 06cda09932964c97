#include "core/sparse/display/site_layer.hpp"

#include "core/base/text.hpp"
#include "core/display/map_picture.hpp"

namespace voxelscope {
namespace {

constexpr Colour kCloudColour = opaque(0x59606c);

std::vector<std::size_t> rowsOfFrame(const SparseTensor& tensor, std::int32_t frame) {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    if ((*tensor.sites)[i].batch == frame) rows.push_back(i);
  }
  return rows;
}

Buffer<Colour> errorColours(const SparseDifference& difference, const std::vector<std::size_t>& rows,
                            Legend& legend) {
  const double top = difference.largest > 0 ? difference.largest : 1;
  const ColourScale scale{ColourMap::Plasma, top / 1000, top, true, {}, true};
  legend = {"Largest |A − B|",
            difference.largest > 0 ? std::optional(scale) : std::nullopt,
            {{kEqualColour, "equal"}}};
  if (difference.onlyInA > 0) legend.swatches.push_back({kMissingColour, "not in B"});
  if (difference.nonFiniteMismatches > 0) legend.swatches.push_back({kNotFiniteColour, "not finite"});
  Buffer<Colour> colours;
  for (const std::size_t row : rows) {
    const float gap = difference.bySite[row];
    const Colour odd = std::isnan(gap) ? kMissingColour : kNotFiniteColour;
    colours.push_back(gap == 0 ? kEqualColour : (std::isfinite(gap) ? scale.colour(gap) : odd));
  }
  return colours;
}

Buffer<Colour> valueColours(const SparseTensor& tensor, const std::vector<std::size_t>& rows,
                            const SparseChoices& choices, Legend& legend) {
  const std::size_t channel = std::min(choices.channel, tensor.channels() - 1);
  const bool one = choices.colouring == SiteColouring::Channel;
  std::vector<double> values;
  values.reserve(rows.size());
  for (const std::size_t row : rows) {
    double squares = 0;
    for (const double value : tensor.row(row).first(one ? 0 : tensor.channels())) squares += value * value;
    values.push_back(one ? tensor.row(row)[channel] : std::sqrt(squares));
  }
  ColourScale scale = fitScale(values);
  // Positions are among the features, so norms span decades.
  scale.logarithmic = !one && scale.min > 0 && scale.max > 5 * scale.min;
  legend = {one ? "Channel " + std::to_string(channel) : (scale.logarithmic ? "Norm, log scale" : "Norm"),
            rows.empty() ? std::nullopt : std::optional(scale)};
  Buffer<Colour> colours;
  for (const double value : values)
    colours.push_back(std::isfinite(value) ? scale.colour(value) : kNotFiniteColour);
  if (std::ranges::count(colours, kNotFiniteColour) > 0)
    legend.swatches.push_back({kNotFiniteColour, "not finite"});
  return colours;
}

/// The length of side A's gradient at each site, as a tensor of one channel. Nothing if it has none there.
std::optional<SparseTensor> gradientSizes(const SparseReport& report, std::size_t value) {
  const BackwardRun* run = report.backward(0);
  if (run == nullptr || (value > 0 && !run->layers[value - 1].sizes)) return std::nullopt;
  Tensor sizes = value > 0 ? *run->layers[value - 1].sizes : rowLengths(*run->ofInput);
  sizes.shape.push_back(1);
  return SparseTensor{{}, report.tensorAfter(value)->sites, std::make_shared<const Tensor>(std::move(sizes))};
}

/// Gives the rows that `holds` is true of a colour of their own, and a swatch with their count.
template <class Holds>
void mark(Layer& layer, const std::vector<std::size_t>& rows, const Holds& holds, Colour colour,
          const std::string& label) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!holds(static_cast<std::int32_t>(rows[i]))) continue;
    layer.glyphs.colours[i] = colour;
    ++count;
  }
  layer.legend.swatches.push_back({colour, formatCount(count) + " " + label});
}

void markSelection(Layer& layer, const std::vector<std::size_t>& rows, SparsePane pane,
                   const SiteProbe& probe, bool traces) {
  if (pane == SparsePane::Output)
    return mark(
        layer, rows, [&](std::int32_t row) { return row == probe.row; }, kChosenSiteColour, "chosen");
  const auto feeds = [&](std::int32_t row) {
    return traces ? std::ranges::binary_search(probe.field, row)
                  : std::ranges::count(probe.rules, row, &SiteProbe::Rule::inRow) > 0;
  };
  mark(layer, rows, feeds, kRingColour, "feed it");
}

void addCloud(Layer& layer, const Cloud& cloud, Vec3d origin, std::size_t most) {
  const Subset subset(cloud.points.size(), most);
  for (std::size_t i = 0; i < subset.size(); ++i) {
    if (!isFinite(cloud.points[subset[i]])) continue;
    layer.points.positions.push_back((cloud.position(subset[i]) - origin).as<float>());
    layer.points.colours.push_back(kCloudColour);
  }
}

/// Where the ray enters the box, or infinity.
double entryInto(Vec3d centre, Vec3d half, Vec3d inverse) {
  double enters = 0;
  double leaves = INFINITY;
  for (int axis = 0; axis < 3; ++axis) {
    const double reach = half[axis] * std::abs(inverse[axis]);
    enters = std::max(enters, centre[axis] * inverse[axis] - reach);
    leaves = std::min(leaves, centre[axis] * inverse[axis] + reach);
  }
  return enters <= leaves ? enters : INFINITY;
}

}  // namespace

std::size_t valueShown(const SparseReport& report, SparsePane pane, const SparseChoices& choices) {
  if (pane == SparsePane::Output) return choices.layer + 1;
  return choices.traces && choices.selected ? 0 : report.job.steps[choices.layer].from;
}

LayerPtr makeSiteLayer(const SparseReport& report, SparsePane pane, const SparseChoices& choices,
                       const SiteProbePtr& probe, const DrawBudget& budget, const Task& task) {
  const std::size_t count = valueShown(report, pane, choices);
  const SparseTensor& tensor = *report.tensorAfter(count);
  const Placement placement = report.placementAfter(count);
  const std::vector<std::size_t> rows = rowsOfFrame(tensor, choices.frame);
  auto layer = std::make_shared<Layer>();
  layer->glyph = Glyph::Cubes;
  layer->voxel = static_cast<float>(placement.pitch.x);
  layer->stretch = (placement.pitch / placement.pitch.x).as<float>();
  for (const std::size_t row : rows)
    layer->glyphs.positions.push_back(
        (placement.centreOf((*tensor.sites)[row]) - report.input->origin()).as<float>());

  const bool byError = choices.colouring == SiteColouring::Error;
  const SparseDifference* difference = byError && count > 0 ? report.difference(count - 1) : nullptr;
  const bool byGradient = choices.colouring == SiteColouring::Gradient;
  const std::optional<SparseTensor> gradient = byGradient ? gradientSizes(report, count) : std::nullopt;
  layer->glyphs.colours = difference != nullptr
                              ? errorColours(*difference, rows, layer->legend)
                              : valueColours(gradient.value_or(tensor), rows, choices, layer->legend);
  if (gradient) layer->legend.title.replace(0, std::string_view("Norm").size(), "Length of the gradient");
  if (byGradient && !gradient)
    layer->note =
        report.backward(0) != nullptr ? "No gradient reaches this layer" : "Run backward, under Compute";
  if (byError && difference == nullptr)
    layer->note = count == 0 ? "Both sides have this input" : "Side B does not have this layer";
  if (layer->note.empty() && tensor.space.batches > 1)
    layer->note = "Frame " + std::to_string(choices.frame) + ", with " + formatCount(rows.size(), "site");
  const std::vector<std::uint8_t>& isNew = report.facts->at(choices.layer).isNew;
  if (pane == SparsePane::Output && choices.marksNew && difference == nullptr && !gradient &&
      !isNew.empty()) {
    mark(
        *layer, rows, [&](std::int32_t row) { return isNew[row] != 0; }, kNewSiteColour, "new, drawn small");
    // They lie around the others, which they would hide at full size.
    for (const std::size_t row : rows) layer->glyphs.sizes.push_back(isNew[row] != 0 ? 0.45F : 1);
  }
  if (probe) markSelection(*layer, rows, pane, *probe, choices.traces);
  task.throwIfCancelled();

  if (rows.size() > budget.glyphsWhileMoving) layer->whileMoving = standInFor(layer->glyphs, budget);
  if (rows.size() > budget.glyphs) {
    layer->points = thinned(std::exchange(layer->glyphs, {}), budget.points);
    layer->note = "Too many for cubes: " + formatCount(layer->points.size(), "site") + " as points";
  } else if (choices.rawCloud && choices.frame < std::ssize(report.input->frames)) {
    addCloud(*layer, *report.input->frames[choices.frame], report.input->origin(), budget.points / 8);
  }
  return layer;
}

std::optional<Site> pickSite(const SparseReport& report, std::size_t count, std::int32_t frame,
                             const OrbitCamera& camera, Viewport viewport, ScreenPoint at) {
  const Placement placement = report.placementAfter(count);
  const double focal = OrbitCamera::focalPixels(viewport);
  const Vec3d ray = camera.right() * ((at.x - viewport.width / 2) / focal) +
                    camera.up() * ((viewport.height / 2 - at.y) / focal) - camera.backward();
  const auto over = [](double part) { return 1 / (part == 0 ? 1e-12 : part); };
  const Vec3d inverse{over(ray.x), over(ray.y), over(ray.z)};
  const Vec3d eye = camera.eye() + report.input->origin();
  std::optional<Site> picked;
  for (const double pixels : {0.0, 5.0}) {
    double nearest = INFINITY;
    for (const Site site : *report.tensorAfter(count)->sites) {
      const Vec3d centre = placement.centreOf(site) - eye;
      const double depth = -dot(centre, camera.backward());
      if (site.batch != frame || depth < camera.nearClip()) continue;
      const double entry =
          entryInto(centre, placement.pitch / 2 + Vec3d{1, 1, 1} * (pixels * depth / focal), inverse);
      if (entry < nearest) std::tie(nearest, picked) = std::pair(entry, site);
    }
    if (picked) break;
  }
  return picked;
}

void frameSites(OrbitCamera& camera, const SparseReport& report) {
  constexpr double kVoxelsAway = 170;
  const SparseInput& input = *report.input;
  const Placement placement = report.placementAfter(0);
  Cloud centres;
  const Subset subset(report.voxels.tensor->size(), kScaleSample);
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Vec3d centre = placement.centreOf((*report.voxels.tensor->sites)[subset[i]]) - input.origin();
    centres.points.push_back(centre.as<float>());
    centres.bounds.add(centre);
  }
  centres.finitePoints = centres.points.size();
  if (centres.points.empty()) return;
  centres.up = input.given() ? UpAxis::PlusZ : input.frames[0]->up;
  const CloudSurvey survey = surveyCloud(centres);
  camera.reset(survey, input.given() ? survey.bulk.centre() : input.frames[0]->viewpoint - input.origin());
  CameraPose pose = camera.pose();
  if (pose.distance < 1.5 * kVoxelsAway * placement.pitch.x) return;
  for (int axis = 0; axis < 3; ++axis) {
    const auto middle = centres.points.begin() + std::ssize(centres.points) / 2;
    std::ranges::nth_element(centres.points, middle, {}, [axis](Vec3f point) { return point[axis]; });
    pose.pivot[axis] = (*middle)[axis];
  }
  // On the sites themselves, since their middle may be a hollow.
  pose.pivot = std::ranges::min(centres.points, {}, [&](Vec3f point) {
                 return length(point.as<double>() - pose.pivot);
               }).as<double>();
  pose.distance = kVoxelsAway * placement.pitch.x;
  camera.setPose(pose);
}

}  // namespace voxelscope
