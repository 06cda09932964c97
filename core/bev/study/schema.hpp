#pragma once

#include "core/bev/parameters.hpp"
#include "core/bev/study/study.hpp"
#include "core/study/sequence_schema.hpp"
#include "core/study/tensor_schema.hpp"

// What a study of BEV maps holds. See common_schema.hpp.
namespace voxelscope {

constexpr BevMethod lastOf(BevMethod) {
  return BevMethod::Lidar;
}

constexpr Convention lastOf(Convention) {
  return Convention::FastBev;
}
constexpr DepthRule lastOf(DepthRule) {
  return DepthRule::Start;
}
constexpr PixelRule lastOf(PixelRule) {
  return PixelRule::Ends;
}
constexpr MapFrame lastOf(MapFrame) {
  return MapFrame::Ego;
}
constexpr CellRounding lastOf(CellRounding) {
  return CellRounding::Truncate;
}
constexpr MapAxes lastOf(MapAxes) {
  return MapAxes::XY;
}
constexpr Provider lastOf(Provider) {
  return Provider::OpenCv;
}
constexpr BevPane lastOf(BevPane) {
  return BevPane::Camera;
}

template <class Io>
void describe(Io& io, Image& image) {
  io("width", image.width);
  io("height", image.height);
  io("pixels", image.pixels);
  if constexpr (Io::kReads)
    io.require(
        image.width > 0 && 3.0 * image.width * image.height == static_cast<double>(image.pixels.size()),
        "an image's size");
}

template <class Io>
void describe(Io& io, Pose& pose) {
  io("x", pose.x);
  io("y", pose.y);
  io("z", pose.z);
  io("translation", pose.translation);
}

template <class Io>
void describe(Io& io, Lens& lens) {
  for (const auto& [key, value] : {std::pair("fx", &lens.fx),
                                   {"fy", &lens.fy},
                                   {"cx", &lens.cx},
                                   {"cy", &lens.cy},
                                   {"skew", &lens.skew},
                                   {"k1", &lens.k1},
                                   {"k2", &lens.k2},
                                   {"p1", &lens.p1},
                                   {"p2", &lens.p2},
                                   {"k3", &lens.k3},
                                   {"k4", &lens.k4},
                                   {"k5", &lens.k5},
                                   {"k6", &lens.k6}})
    io(key, *value);
  io.added("fisheye", lens.fisheye);
}

template <class Io>
void describe(Io& io, InputView& view) {
  for (const auto& [key, value] : {std::pair("scale_x", &view.scaleX),
                                   {"scale_y", &view.scaleY},
                                   {"left", &view.left},
                                   {"top", &view.top},
                                   {"width", &view.width},
                                   {"height", &view.height}})
    io(key, *value);
  if constexpr (Io::kReads)
    io.require(view.scaleX > 0 && view.scaleY > 0 && view.width >= 0 && view.height >= 0 &&
                   view.width + view.height < 1e8,
               "a crop");
}

template <class Io>
void describe(Io& io, Camera& camera) {
  io("name", camera.name);
  io("width", camera.optics.width);
  io("height", camera.optics.height);
  io("lens", camera.optics.lens);
  io("camera_to_lidar", camera.optics.toLidar);
  io("image_path", camera.imagePath);
  io.nullable("image", camera.image);
  io("image_failure", camera.imageFailure);
  io.added("offset_ms", camera.offsetMs);
  io.added("crop", camera.optics.crop);
  io.added("features_on_ends", camera.optics.featuresOnEnds);
  if constexpr (Io::kReads)
    io.require(camera.optics.width > 0 && camera.optics.height > 0, "a camera's size");
}

template <class Io>
void describe(Io& io, Rig& rig) {
  io("name", rig.name);
  io("cameras", rig.cameras);
  io("sweep_path", rig.sweepPath);
  io.nullable("sweep", rig.sweep);
  io("sweep_failure", rig.sweepFailure);
  io("lidar_to_ego", rig.lidarToEgo);
  io("source", rig.source);
  io.added("warnings", rig.warnings);
  io.added("trusted", rig.trusted);
  io.added("labels_to_lidar", rig.labelsToLidar);
  io.added("from_lidar", rig.fromLidar);
}

template <class Io>
void describe(Io& io, Nudge& nudge) {
  io("yaw", nudge.yawDegrees);
  io("pitch", nudge.pitchDegrees);
  io("roll", nudge.rollDegrees);
  io("shift", nudge.shift);
}

template <class Io>
void describe(Io& io, DepthSegment& segment) {
  io("from", segment.from);
  io("to", segment.to);
  io("count", segment.count);
}

template <class Io>
void describe(Io& io, BevSettings& settings) {
  describeParameters(io, kBevParameters, settings);
  io("centre", settings.centre);
  io.added("slope", settings.slope);
  if constexpr (Io::kReads) validate(settings);
}

template <class Io>
void describe(Io& io, PixelSize& size) {
  io("rows", size.rows);
  io("columns", size.columns);
}

template <class Io>
void describe(Io& io, FrameSources& sources) {
  describeParameters(io, kSourceParameters, sources);
}

template <class Io>
void describe(Io& io, BevRequest& request) {
  io("settings", request.settings);
  io("sources", request.sources);
  io("nudges", request.nudges);
  io("sides", request.sides);
  io("b_unnudged", request.bUnnudged);
  io("fuse_with", request.fuseWith);
  io.added("boxes", request.boxes);
}

template <class Io>
void describe(Io& io, BevFrame& frame) {
  BevJob& job = frame.job;
  io("rig", job.rig);
  io("settings", job.settings);
  io.nullable("features", job.features);
  io.nullable("weights", job.weights);
  io("sources", frame.sources);
  io("feature_source", frame.featureSource);
  io("weight_source", frame.weightSource);
  io.added("backbone_runner", frame.backboneRunner);
  io("preparation", frame.preparation);
  io("warnings", frame.warnings);
  if constexpr (Io::kReads) {
    if (!job.features) return;
    std::vector<std::size_t> shape = job.features->shape;
    io.require(shape.size() == 4 && shape[0] == job.rig->cameras.size() && !job.features->values.empty(),
               "the features' shape");
    shape[1] = job.settings.depthSamples().size();
    io.require(job.settings.method != BevMethod::LiftSum || (job.weights && job.weights->shape == shape),
               "the weights' shape");
  }
}

template <class Io>
void describe(Io& io, BevMap& map) {
  BevGrid& grid = map.grid;
  io("x_min", grid.xMin);
  io("y_min", grid.yMin);
  io("cell", grid.cell);
  io("columns", grid.columns);
  io("rows", grid.rows);
  io("z_min", grid.zMin);
  io("z_max", grid.zMax);
  io("features", map.features);
  io("counts", map.counts);
  if constexpr (Io::kReads) {
    const std::vector<std::size_t>& shape = map.features.shape;
    io.require(shape.size() == 3 && !map.features.values.empty() && std::cmp_equal(shape[1], grid.rows) &&
                   std::cmp_equal(shape[2], grid.columns) && grid.cell > 0 &&
                   (map.counts.empty() || map.counts.size() == grid.cells()),
               "a map");
  }
}

template <class Io>
void describe(Io& io, Soak& soak) {
  io("latencies_ms", soak.latenciesMs);
  io("memory_bytes", soak.memoryBytes);
  if constexpr (Io::kReads)
    io.require(!soak.latenciesMs.empty() && soak.latenciesMs.size() == soak.memoryBytes.size(), "the soak");
}

template <class Io>
void describe(Io& io, BevRun& run) {
  describeRun(io, run);
  io("map", run.map);
  io("timings", run.timings);
  io("table_ms", run.tableMs);
  io("pool_ms", run.poolMs);
  io("soak", run.soak);
}

template <class Io>
void describe(Io& io, ObjectBox& box) {
  io("label", box.label);
  io("pose", box.pose);
  io("size", box.size);
  io("score", box.score);
  io("points", box.points);
  io("cells", box.cells);
  io("filled_cells", box.filledCells);
}

template <class Io>
void describe(Io& io, BoxSet& set) {
  io("path", set.path);
  io("boxes", set.boxes);
}

template <class Io>
void describe(Io& io, HeadRun::Output& output) {
  io("name", output.name);
  io("tensor", output.tensor);
}

template <class Io>
void describe(Io& io, HeadRun& head) {
  io("runner", head.runner);
  io("outputs", head.outputs);
  io("ms", head.ms);
}

template <class Io>
void describe(Io& io, Alignment::Axis& axis) {
  io("offsets", axis.offsets);
  io("scores", axis.scores);
  io("suggested", axis.suggested);
  io("uncertainty", axis.uncertainty);
  if constexpr (Io::kReads) io.require(axis.offsets.size() == axis.scores.size(), "a camera's scores");
}

template <class Io>
void describe(Io& io, Alignment& alignment) {
  io("camera", alignment.camera);
  io("refusal", alignment.refusal);
  io("frames", alignment.frames);
  io("points", alignment.points);
  io("score", alignment.score);
  io("best_score", alignment.bestScore);
  io("prominence", alignment.prominence);
  io("axes", alignment.axes);
}

/// The fused map and the difference follow from the rest, and are worked out on loading.
template <class Io>
void describe(Io& io, BevReport& report) {
  io("machine", report.machine);
  io("rig", report.input.rig);
  io("given_sweep", report.input.overrides.sweep);
  io.added("import", report.input.overrides.import);
  io("given_images", report.input.overrides.images);
  io.added("mend", report.input.overrides.mend);
  io.added("trust", report.input.overrides.trust);
  io("load_ms", report.input.loadMs);
  io("request", report.request);
  io("frame", report.frame);
  io("sides", report.sides);
  io("files", report.files.entries);
  io("input_refusal", report.inputRefusal);
  io.nullable("stacked", report.stacked);
  io("fusion_refusal", report.fusionRefusal);
  io.added("diagnosis", report.diagnosis);
  io.added("boxes", report.boxes);
  io.added("head", report.head);
  io.added("alignments", report.alignments);
  io.added("other_refusals", report.otherRefusals);
  if constexpr (Io::kReads)
    io.require(!report.sides.empty() && report.request.nudges.size() == report.input.rig->cameras.size(),
               "the request");
}

template <class Io>
void describe(Io& io, BevChoices& choices) {
  io("look", choices.look);
  io("channel", choices.channel);
  io("shows_b", choices.showsB);
  io("forward_up", choices.forwardUp);
  io("rig_on_map", choices.rigOnMap);
  io("lidar_on_map", choices.lidarOnMap);
  io("lidar_on_images", choices.lidarOnImages);
  io("cloud_colouring", choices.cloudColouring);
  io("cloud_in_scene", choices.cloudInScene);
  io("samples_in_scene", choices.samplesInScene);
  io("map_in_scene", choices.mapInScene);
  io("zoom", choices.viewport.zoom);
  io("pan", choices.viewport.pan);
  io("pinned", choices.pinned);
  io("camera", choices.camera);
  io("enlarged", choices.enlarged);
  io("maximised", choices.maximised);
  io.added("dots_by_intensity", choices.dotsByIntensity);
  io.added("boxes_shown", choices.boxesShown);
  io.added("head_on_map", choices.headOnMap);
  io.added("head_plane", choices.headPlane);
}

template <class Io>
void describe(Io& io, BevStudyView& view) {
  describeView(io, view);
}

template <class Io>
void describe(Io& io, BevStudy& study) {
  io("report", study.report);
  io("view", study.view);
  io.added("history", study.history);
  io.added("sequence", study.sequence);
}

}  // namespace voxelscope
