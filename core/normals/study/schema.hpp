#pragma once

#include "core/normals/display/choices.hpp"
#include "core/normals/lattice.hpp"
#include "core/normals/parameters.hpp"
#include "core/normals/study/study.hpp"
#include "core/study/sequence_schema.hpp"

#include <algorithm>

// What a study of normals holds. See common_schema.hpp.
namespace voxelscope {

constexpr Method lastOf(Method) {
  return Method::Auto;
}
constexpr Orientation::Kind lastOf(Orientation::Kind) {
  return Orientation::Kind::Inward;
}
constexpr FacingRule lastOf(FacingRule) {
  return FacingRule::Inward;
}
constexpr NormalsSource lastOf(NormalsSource) {
  return NormalsSource::Previous;
}
constexpr Side::Kind lastOf(Side::Kind) {
  return Side::Kind::Previous;
}
constexpr Explanation::Cause lastOf(Explanation::Cause) {
  return Explanation::Cause::Unexplained;
}
constexpr Measure lastOf(Measure) {
  return Measure::Registration;
}
constexpr Glyph lastOf(Glyph) {
  return Glyph::Cubes;
}
constexpr VoxelColouring lastOf(VoxelColouring) {
  return VoxelColouring::Uncertainty;
}

template <class Io>
void describe(Io& io, NormalsSettings& settings) {
  forEachParameter(kAllNormalsParameters, [&]<class P>(const P& parameter) {
    // An orientation is stored as the two keys below.
    if constexpr (!std::is_same_v<typename P::Type, Orientation>)
      describeParameters(io, std::tuple(parameter), settings);
  });
  io("orientation", settings.orientation.kind);
  io("orientation_vector", settings.orientation.vector);
  io("keeps_points", settings.keepsPoints);
  io.added("every_point", settings.everyPoint);
}

template <class Io>
void describe(Io& io, FieldRange& range) {
  io("field", range.field);
  io("min", range.min);
  io("max", range.max);
}

template <class Io>
void describe(Io& io, PointFilter& filter) {
  io("classes", filter.classes);
  io("ranges", filter.ranges);
  io("box", filter.box);
}

template <class Io>
void describe(Io& io, Mesh& mesh) {
  io("vertices", mesh.vertices);
  io("faces", mesh.faces);
  if constexpr (Io::kReads)
    io.require(std::ranges::all_of(
                   mesh.faces,
                   [&](const Mesh::Face& face) { return std::ranges::max(face) < mesh.vertices.size(); }),
               "a mesh");
}

template <class Io>
void describe(Io& io, Section& section) {
  io("across", section.across);
  io("position", section.position);
  io("thickness", section.thickness);
}

template <class Io>
void describe(Io& io, CloudTile& tile) {
  io("bounds", tile.bounds);
  io("points", tile.points);
  io("halo_points", tile.haloPoints);
}

template <class Io>
void describe(Io& io, AppliedRule& applied) {
  io("rule", applied.rule);
  io("reason", applied.reason);
}

template <class Io>
void describe(Io& io, NormalsResult& result) {
  io("source", result.source);
  io("library", result.library);
  io("settings", result.settings);
  io("origin", result.origin);
  io("viewpoint", result.viewpoint);
  io("grid_corner", result.gridCorner);
  io("voxels", result.voxels);
  io("ok", result.counts.ok);
  io("unstable", result.counts.unstable);
  io("none", result.counts.none);
  io("valid_normals", result.counts.validNormals);
  io("used_points", result.points.used);
  io("non_finite_points", result.points.nonFinite);
  io("out_of_range_points", result.points.outOfRange);
  io("notes", result.notes);
  io.added("tiles", result.tiles);
  io.added("withheld_points", result.points.withheld);
  io.added("no_return_points", result.points.noReturn);
  io.added("oriented", result.oriented);
  io.added("coordinates", result.coordinates);
  io.added("view_rotation", result.viewRotation);
  io.added("filtered_points", result.points.filtered);
  io.added("points_far_from_mesh", result.points.farFromMesh);
  if constexpr (Io::kReads) {
    validate(result.settings);
    io.require(result.settings.voxel > 0, "a voxel size");
    const std::int32_t last = cellFromIndex(kFarthestCell);
    const CellBox lattice{{-last, -last, -last}, {last, last, last}};
    const auto sound = [&](const Voxel& voxel) {
      return isFinite(voxel.centroid) && lattice.contains(voxel.cell) && voxel.status() <= Status::None;
    };
    io.require(std::ranges::all_of(result.voxels, sound), "a voxel");
    io.require(isFinite(result.origin) && isFinite(result.gridCorner.value_or(Vec3d{})), "a grid's place");
    result.doubtful = countDoubtful(result);
  }
}

template <class Io>
void describe(Io& io, StageTime& time) {
  io("name", time.name);
  io("ms", time.ms);
}

template <class Io>
void describe(Io& io, ProgramTimes& times) {
  io("process_ms", times.processMs);
  io("self_reported", times.selfReported);
}

template <class Io>
void describe(Io& io, Explanation& explanation) {
  io("cause", explanation.cause);
  io("evidence", explanation.evidence);
}

template <class Io>
void describe(Io& io, NormalsRun& run) {
  describeRun(io, run);
  io("result", run.result);
  io("timings", run.timings);
  io.added("program", run.program);
  auto mesh = run.mesh ? std::optional(run.mesh) : std::nullopt;
  io.added("mesh", mesh);
  if constexpr (Io::kReads) run.mesh = mesh.value_or(nullptr);
}

template <class Io>
void describe(Io& io, NormalsOutcome& outcome) {
  io("kind", outcome.side.kind);
  io("name", outcome.side.name);
  io("settings", outcome.side.settings);
  io.added("flips", outcome.side.flips);
  io("run", outcome.run);
  io("refusal", outcome.refusal);
}

/// The filtered cloud, the survey and the comparison follow from the rest, and are worked out on loading.
template <class Io>
void describe(Io& io, NormalsReport& report) {
  io("machine", report.machine);
  io("cloud", report.input.beforeFilter ? report.input.beforeFilter : report.input.cloud);
  io.added("filter", report.input.filter);
  io("load_ms", report.input.loadMs);
  io("sides", report.sides);
  io("same_centroids", report.sameCentroids);
  io.added("diagnosis", report.diagnosis);
  if constexpr (Io::kReads) io.require(!report.sides.empty(), "the list of sides");
}

template <class Io>
void describe(Io& io, SweepTile& tile) {
  io("settings", tile.settings);
  io("done", tile.done);
  io("refusal", tile.refusal);
  io("voxels", tile.voxels);
  io("valid_normals", tile.validNormals);
  io("total_ms", tile.totalMs);
  io("mean_deg", tile.score.mean);
  io("covered", tile.score.covered);
  io.added("rms_deg", tile.score.rms);
  io.added("shares_within", tile.score.sharesWithin);
  if constexpr (Io::kReads) io.require(!(tile.score.mean < 0), "an angle");
}

template <class Io>
void describe(Io& io, Sweep& sweep) {
  io("machine", sweep.machine);
  io("backend", sweep.backend);
  io("measure", sweep.measure);
  io("voxels", sweep.voxels);
  io("reaches", sweep.reaches);
  io("tiles", sweep.tiles);
  io("inputs", sweep.inputs);
  io.added("import", sweep.import);
  io.added("unit", sweep.unit);
  io.added("measure_file", sweep.measureFile);
  io.added("filter", sweep.filter);
  io.added("warnings", sweep.warnings);
  io.added("place", sweep.place);
  io.added("basis", sweep.basis);
  if constexpr (Io::kReads)
    io.require(!sweep.tiles.empty() && sweep.tiles.size() == sweep.voxels.size() * sweep.reaches.size(),
               "the sweep");
}

template <class Io>
void describe(Io& io, ScalingSeries& series) {
  io("backend", series.backend);
  io("on_gpu", series.onGpu);
  io("total_ms", series.totalMs);
  io("stopped", series.stopped);
}

template <class Io>
void describe(Io& io, Scaling& scaling) {
  io("machine", scaling.machine);
  io("settings", scaling.settings);
  io("sizes", scaling.sizes);
  io("series", scaling.series);
  io("inputs", scaling.inputs);
  io.added("unit", scaling.unit);
  if constexpr (Io::kReads) {
    for (const ScalingSeries& series : scaling.series)
      io.require(series.totalMs.size() <= scaling.sizes.size(), "a series of times");
  }
}

template <class Io>
void describe(Io& io, AngleRange& range) {
  io("low", range.low);
  io("high", range.high);
}

template <class Io>
void describe(Io& io, StudyView& view) {
  describeScene(io, view.camera, view.options);
  io("cloud_colouring", view.choices.cloudColouring);
  io("voxel_colouring", view.choices.voxelColouring);
  io("shows_b", view.choices.showsB);
  io("fitted_scale", view.choices.fittedScale);
  io("glyph", view.choices.glyph);
  io("arrow_every", view.choices.arrowEvery);
  io.added("outlines_tiles", view.choices.outlinesTiles);
  io("clip", view.choices.clip);
  io("highlight", view.choices.highlight);
  io("maximised_pane", view.choices.maximisedPane);
  io("selection", view.selection);
  io("pane_share", view.paneShare);
  io("results_tab", view.resultsTab);
  io("sidebar_tab", view.sidebarTab);
  io.added("shows_uncertainty", view.choices.showsUncertainty);
  io.added("shows_mesh", view.choices.showsMesh);
  io.added("orthographic", view.choices.orthographic);
  io.added("section", view.choices.section);
  io.added("measuring_from", view.measuringFrom);
}

template <class Io>
void describe(Io& io, Study& study) {
  io("report", study.report);
  io("history", study.history);
  io("sweep", study.sweep);
  io("scaling", study.scaling);
  io("sequence", study.sequence);
  io("view", study.view);
}

}  // namespace voxelscope
