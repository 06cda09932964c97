#include "core/normals/display/voxel_layers.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/normals/display/choices.hpp"
#include "core/normals/display/voxel_palette.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr std::size_t kMostRings = 200;

struct ColouredVoxel {
  const NormalsResult* owner;
  const Voxel* voxel;
  Colour colour;

  Vec3f position(Vec3d origin) const { return (owner->position(*voxel) - origin).as<float>(); }
};

using VoxelSource = std::function<ColouredVoxel(std::size_t)>;

void addNote(Layer& layer, const std::string& note) {
  layer.note += (layer.note.empty() ? "" : ". ") + note;
}

/// A disc shows a direction, so a voxel that has none stays a point.
void splitIntoGlyphs(Layer& layer, const VoxelSource& source, Vec3d origin) {
  const Marks all = std::exchange(layer.points, {});
  const bool cubes = layer.glyph == Glyph::Cubes;
  layer.glyphs.positions.reserve(all.size());
  layer.glyphs.colours.reserve(all.size());
  layer.glyphs.directions.reserve(cubes ? 0 : all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    const auto [owner, voxel, colour] = source(i);
    const bool solid = colour != kFaintColour && (cubes || voxel->hasNormal());
    const auto cell = solid && cubes ? owner->cellOf(*voxel) : std::nullopt;
    Marks& marks = solid ? layer.glyphs : layer.points;
    marks.positions.push_back(cell ? (cell->centre() - origin).as<float>() : all.positions[i]);
    marks.colours.push_back(colour);
    if (solid && !cubes) marks.directions.push_back(voxel->normal);
  }
}

void addArrows(Layer& layer, std::size_t count, const VoxelSource& source, const VoxelStyle& style) {
  const std::size_t wanted = (count - 1) / style.choices.arrowEvery + 1;
  const Subset subset(count, std::min(wanted, style.budget.glyphs / 4));
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const ColouredVoxel mark = source(subset[i]);
    if (!mark.voxel->hasNormal() || mark.colour == kFaintColour) continue;
    layer.arrows.positions.push_back(mark.position(style.origin));
    layer.arrows.colours.push_back(mark.colour);
    layer.arrows.directions.push_back(mark.voxel->normal);
  }
  if (subset.size() < wanted) addNote(layer, "Arrows are limited to " + formatCount(subset.size()));
}

void drawVoxels(Layer& layer, std::size_t count, const VoxelSource& source, const VoxelStyle& style,
                const Task& task) {
  const DrawBudget& budget = style.budget;
  const Subset subset(count, budget.points);
  layer.points.positions.resize(subset.size());
  layer.points.colours.resize(subset.size());
  Chunks::ofSize(subset.size(), 1U << 15U).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    for (std::size_t i = begin; i < end; ++i) {
      const ColouredVoxel mark = source(subset[i]);
      layer.points.positions[i] = mark.position(style.origin);
      layer.points.colours[i] = mark.colour;
    }
  });
  if (!subset.complete())
    addNote(layer, fmt::format("Showing {} of {}", formatCount(subset.size()), formatCount(count, "voxel")));

  const auto solid = count - static_cast<std::size_t>(std::ranges::count(layer.points.colours, kFaintColour));
  layer.glyph = solid <= budget.glyphs && subset.complete() ? style.choices.glyph : Glyph::Points;
  if (layer.glyph != style.choices.glyph)
    addNote(layer, "Drawn as points above " + formatCount(budget.glyphs, "voxel"));
  if (style.choices.arrowEvery > 0 && count > 0) addArrows(layer, count, source, style);
  const std::size_t glyphs = layer.arrows.size() + (layer.glyph == Glyph::Points ? 0 : solid);
  if (glyphs > budget.glyphsWhileMoving || subset.size() > budget.mostWithoutStandIn())
    layer.whileMoving = standInFor(layer.points, budget);
  if (layer.glyph != Glyph::Points) splitIntoGlyphs(layer, source, style.origin);
}

bool clipped(Vec3f position, const VoxelStyle& style) {
  return !style.choices.hidden().contains(position);
}

/// The first of the `count` voxels are those of the comparison's side A.
std::shared_ptr<Layer> buildLayer(const NormalsResult& result, std::size_t count, const VoxelSource& source,
                                  const Comparison* comparison, const VoxelStyle& style, const Task& task) {
  auto layer = std::make_shared<Layer>();
  layer->voxel = static_cast<float>(result.settings.voxel);
  if (style.choices.glyph == Glyph::Discs)
    layer->stretch.x = static_cast<float>(std::clamp(1.15 * style.spacing / result.settings.voxel, 1.0, 3.0));
  const std::optional<AngleRange> highlight = comparison != nullptr ? style.choices.highlight : std::nullopt;
  const auto lit = [&](std::size_t i) {
    return !highlight || (i < comparison->voxels.size() && highlight->contains(comparison->voxels[i].angle));
  };

  const bool clips = static_cast<bool>(style.choices.hidden());
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; clips && i < count; ++i) {
    if (!clipped(source(i).position(style.origin), style)) shown.push_back(i);
  }
  const auto styled = [&](std::size_t place) {
    const std::size_t i = clips ? shown[place] : place;
    ColouredVoxel mark = source(i);
    if (!lit(i)) mark.colour = kFaintColour;
    return mark;
  };
  drawVoxels(*layer, clips ? shown.size() : count, styled, style, task);

  // A handful of voxels among thousands would be hard to find.
  if (highlight && countWithin(*comparison, *highlight) <= kMostRings) {
    for (std::size_t i = 0; i < count; ++i) {
      if (lit(i) && !clipped(source(i).position(style.origin), style))
        layer->rings.push_back({source(i).position(style.origin), true});
    }
  }
  return layer;
}

/// The ties that changed a neighbour set come first, in bold.
std::vector<Ring> ringsForTies(const NormalsResult& a, const Comparison& comparison,
                               const VoxelStyle& style) {
  std::vector<Ring> rings;
  for (const bool disputed : {true, false}) {
    for (std::size_t i = 0; i < a.voxels.size() && rings.size() < std::min(kMostRings, comparison.tieVoxels);
         ++i) {
      const VoxelComparison& entry = comparison.voxels[i];
      const Vec3f position = (a.position(a.voxels[i]) - style.origin).as<float>();
      if (entry.tie && entry.neighboursDiffer == disputed && !clipped(position, style))
        rings.push_back({position, disputed});
    }
  }
  return rings;
}

}  // namespace

Surface surfaceOf(const Mesh& mesh, const VoxelStyle& style) {
  Surface surface{Buffer<Vec3f>(mesh.vertices.size()), {}};
  std::ranges::transform(mesh.vertices, surface.vertices.begin(),
                         [&](Vec3d vertex) { return (vertex - style.origin).as<float>(); });
  std::ranges::copy_if(mesh.faces, std::back_inserter(surface.faces), [&](const Mesh::Face& face) {
    return !clipped((surface.vertices[face[0]] + surface.vertices[face[1]] + surface.vertices[face[2]]) / 3,
                    style);
  });
  return surface;
}

std::size_t countWithin(const Comparison& comparison, AngleRange range) {
  return static_cast<std::size_t>(std::ranges::count_if(
      comparison.voxels, [range](const VoxelComparison& voxel) { return range.contains(voxel.angle); }));
}

LayerPtr makeVoxelLayer(const NormalsResult& result, const Comparison* comparison, const VoxelStyle& style,
                        const Task& task) {
  VoxelPalette palette = paletteFor(result, style.choices.voxelColouring, style.up, task);
  Legend& legend = palette.legend;
  if (const std::size_t missing = result.voxels.size() - result.counts.validNormals; missing > 0)
    legend.swatches.push_back({kMissingColour, formatCount(missing) + " no normal"});
  const auto source = [&](std::size_t i) {
    return ColouredVoxel{&result, &result.voxels[i],
                         result.voxels[i].hasNormal() ? palette.colourOf(i) : kMissingColour};
  };
  auto layer = buildLayer(result, result.voxels.size(), source, comparison, style, task);
  if (comparison != nullptr && style.choices.highlight) {
    std::erase_if(legend.swatches, [](const Swatch& swatch) { return swatch.colour == kMissingColour; });
    legend.swatches.push_back({kFaintColour, "not highlighted"});
  }
  if (style.choices.outlinesTiles && !result.tiles.empty()) {
    for (const CloudTile& tile : result.tiles)
      layer->outlines.push_back({tile.bounds.min - style.origin, tile.bounds.max - style.origin});
    addNote(*layer, formatCount(result.tiles.size(), "tile") + " outlined");
  }
  layer->legend = std::move(legend);
  return layer;
}

LayerPtr makeErrorLayer(const NormalsResult& a, const NormalsResult& b, const Comparison& comparison,
                        const ColourScale& scale, const VoxelStyle& style, const Task& task) {
  const auto source = [&](std::size_t i) -> ColouredVoxel {
    if (i >= a.voxels.size())
      return {&b, &b.voxels[comparison.onlyInB[i - a.voxels.size()]], kUnmatchedColour};
    const VoxelComparison& entry = comparison.voxels[i];
    if (entry.match == kUnmatched) return {&a, &a.voxels[i], kUnmatchedColour};
    return {&a, &a.voxels[i], std::isnan(entry.angle) ? kMissingColour : scale.colour(entry.angle)};
  };
  VoxelStyle withoutArrows = style;
  withoutArrows.choices.arrowEvery = 0;
  auto layer =
      buildLayer(a, a.voxels.size() + comparison.onlyInB.size(), source, &comparison, withoutArrows, task);

  Legend& legend = layer->legend = {"Angle, log scale", scale};
  if (style.choices.highlight) {
    legend.swatches.push_back(layer->rings.empty() ? Swatch{kFaintColour, "not highlighted"}
                                                   : Swatch{kRingColour, "highlighted", true});
    return layer;
  }
  layer->rings = ringsForTies(a, comparison, style);
  if (comparison.agrees()) addNote(*layer, "The sides agree, to within rounding");
  if (comparison.invalid > 0)
    legend.swatches.push_back({kMissingColour, formatCount(comparison.invalid) +
                                                   (comparison.unseen > 0 ? " not in both" : " no normal")});
  if (comparison.unmatched() > 0)
    legend.swatches.push_back({kUnmatchedColour, formatCount(comparison.unmatched()) + " unmatched"});
  if (comparison.tieVoxels > 0)
    legend.swatches.push_back({kRingColour, formatCount(comparison.tieVoxels) + " tied", true});
  if (layer->rings.size() < comparison.tieVoxels)
    addNote(*layer, fmt::format("{} of the ties are ringed", layer->rings.size()));
  return layer;
}

}  // namespace voxelscope
