#include "core/display/voxel_layers.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

// From Okabe and Ito's palette for all kinds of colour vision.
constexpr Colour kOkColour = opaque(0x56b4e9);
constexpr Colour kUnstableColour = opaque(0xe69f00);
constexpr std::size_t kMostRings = 200;

struct ColouredVoxel {
  const Voxel* voxel;
  Colour colour;
};

using VoxelSource = std::function<ColouredVoxel(std::size_t)>;

void addNote(Layer& layer, const std::string& note) {
  layer.note += (layer.note.empty() ? "" : ". ") + note;
}

/// A disc shows a direction, so a voxel that has none stays a point.
void splitIntoGlyphs(Layer& layer, const VoxelSource& source, Vec3f shift) {
  const Marks all = std::exchange(layer.points, {});
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Voxel& voxel = *source(i).voxel;
    const bool cube = layer.glyph == Glyph::Cubes;
    Marks& marks = cube || voxel.hasNormal() ? layer.glyphs : layer.points;
    const Vec3f middle{indexFromCell(voxel.cell.x) + 0.5F, indexFromCell(voxel.cell.y) + 0.5F,
                       indexFromCell(voxel.cell.z) + 0.5F};
    marks.positions.push_back(cube ? middle * layer.voxel + shift : all.positions[i]);
    marks.colours.push_back(all.colours[i]);
    if (!cube && voxel.hasNormal()) marks.directions.push_back(voxel.normal);
  }
}

void addArrows(Layer& layer, std::size_t count, const VoxelSource& source, Vec3f shift,
               const VoxelStyle& style) {
  const std::size_t wanted = (count + style.arrowEvery - 1) / style.arrowEvery;
  const Subset subset(count, std::min(wanted, style.budget.glyphs / 4));
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const auto [voxel, colour] = source(subset[i]);
    if (!voxel->hasNormal()) continue;
    layer.arrows.positions.push_back(voxel->centroid + shift);
    layer.arrows.colours.push_back(colour);
    layer.arrows.directions.push_back(voxel->normal);
  }
  if (subset.size() < wanted) addNote(layer, "Arrows are limited to " + formatCount(subset.size()));
}

std::shared_ptr<Layer> buildLayer(const NormalsResult& result, std::size_t count, const VoxelSource& source,
                                  const VoxelStyle& style, const Task& task) {
  auto layer = std::make_shared<Layer>();
  layer->voxel = static_cast<float>(result.settings.voxel);
  const Vec3f shift = (result.origin - style.origin).as<float>();
  const DrawBudget& budget = style.budget;
  const Subset subset(count, budget.points);
  layer->points.positions.resize(subset.size());
  layer->points.colours.resize(subset.size());
  Chunks::ofSize(subset.size(), 1U << 15U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    for (std::size_t i = begin; i < end; ++i) {
      const auto [voxel, colour] = source(subset[i]);
      layer->points.positions[i] = voxel->centroid + shift;
      layer->points.colours[i] = colour;
    }
  });
  if (!subset.complete())
    addNote(*layer, fmt::format("Showing {} of {}", formatCount(subset.size()), formatCount(count, "voxel")));

  layer->glyph = count <= budget.glyphs && subset.complete() ? style.glyph : Glyph::Points;
  if (layer->glyph != style.glyph)
    addNote(*layer, "Drawn as points above " + formatCount(budget.glyphs, "voxel"));
  if (style.arrowEvery > 0) addArrows(*layer, count, source, shift, style);
  const std::size_t glyphs = layer->arrows.size() + (layer->glyph == Glyph::Points ? 0 : count);
  if (glyphs > budget.glyphsWhileMoving || subset.size() > budget.pointsWhileMoving)
    layer->whileMoving = thinned(layer->points, budget.pointsWhileMoving);
  if (layer->glyph != Glyph::Points) splitIntoGlyphs(*layer, source, shift);
  return layer;
}

double valueOf(const Voxel& voxel, VoxelColouring colouring) {
  return colouring == VoxelColouring::Curvature ? double{voxel.curvature} : voxel.neighbours();
}

Legend legendFor(const NormalsResult& result, VoxelColouring colouring) {
  Legend legend;
  if (colouring == VoxelColouring::Normal) {
    legend.title = "Normal direction";
    for (const UpAxis axis : kAllAxes)
      legend.swatches.push_back(
          {directionColour(directionOf(axis).as<float>()), std::string(axisName(axis))});
  } else if (colouring == VoxelColouring::Status) {
    legend.title = "Status";
    legend.swatches = {{kOkColour, formatCount(result.counts.ok) + " ok"},
                       {kUnstableColour, formatCount(result.counts.unstable) + " unstable"}};
  } else {
    legend.title = colouring == VoxelColouring::Curvature ? "Curvature (0 flat, 1/3 at most)" : "Neighbours";
    const Subset subset(result.voxels.size(), kScaleSample);
    std::vector<double> values(subset.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = valueOf(result.voxels[subset[i]], colouring);
    legend.scale = fitScale(std::move(values));
    if (legend.scale->min < 0.01 * legend.scale->max) {
      legend.scale->min = 0;
      legend.scale->clippedBelow = false;
    }
  }
  const std::size_t missing = result.voxels.size() - result.counts.validNormals;
  if (missing > 0) legend.swatches.push_back({kMissingColour, formatCount(missing) + " no normal"});
  return legend;
}

/// The ties that changed a neighbour set come first, in bold.
std::vector<Ring> ringsForTies(const NormalsResult& a, const Comparison& comparison, Vec3d origin) {
  std::vector<Ring> rings;
  for (const bool disputed : {true, false}) {
    for (std::size_t i = 0; i < a.voxels.size() && rings.size() < std::min(kMostRings, comparison.tieVoxels);
         ++i) {
      const VoxelComparison& entry = comparison.voxels[i];
      if (entry.tie && entry.neighboursDiffer == disputed)
        rings.push_back({(a.position(a.voxels[i]) - origin).as<float>(), disputed});
    }
  }
  return rings;
}

}  // namespace

LayerPtr makeVoxelLayer(const NormalsResult& result, VoxelColouring colouring, const VoxelStyle& style,
                        const Task& task) {
  Legend legend = legendFor(result, colouring);
  const auto source = [&](std::size_t i) -> ColouredVoxel {
    const Voxel& voxel = result.voxels[i];
    if (!voxel.hasNormal()) return {&voxel, kMissingColour};
    if (legend.scale) return {&voxel, legend.scale->colour(valueOf(voxel, colouring))};
    if (colouring == VoxelColouring::Normal) return {&voxel, directionColour(voxel.normal)};
    return {&voxel, voxel.status() == Status::Ok ? kOkColour : kUnstableColour};
  };
  auto layer = buildLayer(result, result.voxels.size(), source, style, task);
  layer->legend = std::move(legend);
  return layer;
}

LayerPtr makeErrorLayer(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison,
                        const ColourScale& scale, const VoxelStyle& style, const Task& task) {
  const auto source = [&](std::size_t i) -> ColouredVoxel {
    if (i >= a.voxels.size()) return {&b.voxels[comparison.onlyInB[i - a.voxels.size()]], kUnmatchedColour};
    const VoxelComparison& entry = comparison.voxels[i];
    if (entry.match == kUnmatched) return {&a.voxels[i], kUnmatchedColour};
    return {&a.voxels[i], std::isnan(entry.angle) ? kMissingColour : scale.colour(entry.angle)};
  };
  VoxelStyle withoutArrows = style;
  withoutArrows.arrowEvery = 0;
  auto layer = buildLayer(a, a.voxels.size() + comparison.onlyInB.size(), source, withoutArrows, task);
  layer->rings = ringsForTies(a, comparison, style.origin);

  Legend& legend = layer->legend = {"Angle, log scale", scale};
  if (comparison.invalid > 0)
    legend.swatches.push_back({kMissingColour, formatCount(comparison.invalid) + " no normal"});
  if (comparison.unmatched() > 0)
    legend.swatches.push_back({kUnmatchedColour, formatCount(comparison.unmatched()) + " unmatched"});
  if (comparison.tieVoxels > 0)
    legend.swatches.push_back({kRingColour, formatCount(comparison.tieVoxels) + " tied", true});
  if (layer->rings.size() < comparison.tieVoxels)
    addNote(*layer, fmt::format("{} of the ties are ringed", layer->rings.size()));
  return layer;
}

}  // namespace voxelscope
