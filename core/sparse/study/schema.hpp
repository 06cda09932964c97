#pragma once

#include "core/sparse/parameters.hpp"
#include "core/sparse/study/study.hpp"
#include "core/study/sequence_schema.hpp"
#include "core/study/tensor_schema.hpp"

// What a study of a sparse net holds. See common_schema.hpp.
namespace voxelscope {

constexpr LayerType lastOf(LayerType) {
  return LayerType::Reduce;
}
constexpr WeightLayout lastOf(WeightLayout) {
  return WeightLayout::Spconv21;
}
constexpr PlantedMistake lastOf(PlantedMistake) {
  return PlantedMistake::Swapped;
}
constexpr SiteColouring lastOf(SiteColouring) {
  return SiteColouring::Gradient;
}
constexpr SparsePane lastOf(SparsePane) {
  return SparsePane::Map;
}
constexpr LayerMeasure lastOf(LayerMeasure) {
  return LayerMeasure::BackwardTime;
}

template <class Io>
void describe(Io& io, Site& site) {
  io("batch", site.batch);
  io("z", site.z);
  io("y", site.y);
  io("x", site.x);
}

template <class Io>
void describe(Io& io, SparseTensor& tensor) {
  io("batches", tensor.space.batches);
  io("shape", tensor.space.shape);
  io("sites", tensor.sites);
  io("features", tensor.features);
  if constexpr (Io::kReads) {
    const std::vector<std::size_t>& shape = tensor.features->shape;
    io.require(shape.size() == 2 && shape[0] == tensor.size() && shape[1] > 0 && tensor.space.contains({}) &&
                   std::ranges::all_of(*tensor.sites, [&](Site site) { return tensor.space.contains(site); }),
               "a sparse tensor");
    constexpr int kLongest = 1 << 30;  // Padding it must not overflow.
    const Vec3i cells = tensor.space.shape;
    io.require(std::max({cells.x, cells.y, cells.z}) < kLongest, "a grid's shape");
  }
}

template <class Io>
void describe(Io& io, SparseInput& input) {
  io("frames", input.frames);
  io("indices_path", input.indicesPath);
  io.nullable("sites", input.sites);
  io("features_path", input.features.path);
  io.nullable("features", input.features.tensor);
  io("load_ms", input.loadMs);
  io("warnings", input.warnings);
  if constexpr (Io::kReads)
    io.require(input.given() ? input.features.tensor != nullptr : !input.frames.empty(), "the input");
}

template <class Io>
void describe(Io& io, NetLayer& layer) {
  io("type", layer.type);
  io("kernel", layer.window.kernel);
  io("stride", layer.window.stride);
  io("padding", layer.window.padding);
  io("dilation", layer.window.dilation);
  io("out_channels", layer.outChannels);
  io("weights", layer.weights);
  io("bias", layer.bias);
  io.added("name", layer.name);
  io.added("from", layer.from);
  io.added("other", layer.other);
  io.added("gamma", layer.gamma);
  io.added("beta", layer.beta);
  io.added("mean", layer.mean);
  io.added("variance", layer.variance);
  io.added("eps", layer.eps);
  io.added("takes_bias", layer.takesBias);
}

template <class Io>
void describe(Io& io, SparseRequest& request) {
  io("voxel", request.grid.voxel);
  io("range", request.grid.range);
  io("shape", request.shape);
  io("layers", request.net.layers);
  io("seed", request.net.seed);
  io.added("extra_z", request.net.extraZ);
  io.added("layout", request.net.layout);
  io.added("checkpoint", request.net.checkpoint);
  io.added("checkpoint_prefix", request.net.prefix);
  io("sides", request.sides);
  io("saved_features", request.saved.features);
  io("saved_indices", request.saved.indices);
  io("saved_layer", request.saved.layer);
  describeParameters(io, kSparseParameters, request);
  if constexpr (Io::kReads) validate(request.net);
}

template <class Io>
void describe(Io& io, Voxelised& voxels) {
  io.nullable("tensor", voxels.tensor);
  io("used", voxels.used);
  io("out_of_range", voxels.outOfRange);
  io("non_finite", voxels.nonFinite);
  io("ms", voxels.ms);
  io("warnings", voxels.warnings);
  io.added("over_point_cap", voxels.overPointCap);
  io.added("over_voxel_cap", voxels.overVoxelCap);
  io.added("dropped_voxels", voxels.droppedVoxels);
}

template <class Io>
void describe(Io& io, LayerTimes& times) {
  io("book", times.book);
  io("compute", times.compute);
}

/// A pointer that may be null, and that older studies lack.
template <class Io, class Pointer>
void describeIfAny(Io& io, const char* key, Pointer& pointer) {
  std::optional<Pointer> held = pointer ? std::optional(pointer) : std::nullopt;
  io.added(key, held);
  if constexpr (Io::kReads) pointer = held.value_or(nullptr);
}

template <class Io>
void describe(Io& io, HalfRange& range) {
  io("non_zero", range.nonZero);
  io("underflows", range.underflows);
  io("overflows", range.overflows);
  io("largest", range.largest);
}

template <class Io>
void describe(Io& io, LayerGradient& layer) {
  io.nullable("sizes", layer.sizes);
  io.nullable("weights", layer.parameters[0]);
  io.nullable("bias", layer.parameters[1]);
  io("output_range", layer.ofOutput);
  io("parameter_range", layer.ofParameters);
  io("forward", layer.forward);
  io("backward", layer.backward);
  io("book", layer.book);
}

template <class Io>
void describe(Io& io, BackwardRun& run) {
  io("input", run.ofInput);
  io("layers", run.layers);
}

template <class Io>
void describe(Io& io, Checkpoint::Entry& entry) {
  io("key", entry.key);
  io("tensor", entry.tensor);
}

template <class Io>
void describe(Io& io, Checkpoint& checkpoint) {
  io("recipe", checkpoint.recipe);
  io("stamp", checkpoint.stamp);
  io("prefix", checkpoint.prefix);
  io("entries", checkpoint.entries);
  io("unused", checkpoint.unused);
}

template <class Io>
void describe(Io& io, SparseDiagnosis& diagnosis) {
  io("alone", diagnosis.alone);
  io("causes", diagnosis.causes);
}

template <class Io>
void describe(Io& io, SparseRun& run) {
  std::vector<std::optional<SparseTensorPtr>> outputs;
  outputs.reserve(run.outputs.size());
  for (const SparseTensorPtr& output : run.outputs)
    outputs.push_back(output ? std::optional(output) : std::nullopt);
  io("outputs", outputs);
  if constexpr (Io::kReads) {
    for (const auto& output : outputs) run.outputs.push_back(output.value_or(nullptr));
  }
  describeRun(io, run);
  io("layer_times", run.layerTimes);
  io("timings", run.timings);
  describeIfAny(io, "input", run.input);
  io.added("backward", run.backward);
}

template <class Io>
void describe(Io& io, OccupancySweep::Point& point) {
  io("occupancy", point.occupancy);
  io("book", point.book);
  io("sparse", point.sparse);
  io("dense", point.dense);
}

template <class Io>
void describe(Io& io, OccupancySweep& sweep) {
  io("backend", sweep.backend);
  io("rival", sweep.rival);
  io("on_gpu", sweep.onGpu);
  io("shape", sweep.shape);
  io("channels", sweep.channels);
  io("points", sweep.points);
  io.added("why_no_cudnn", sweep.whyNoCudnn);
}

/// The job, the facts and the differences follow from the rest, and are worked out on loading.
template <class Io>
void describe(Io& io, SparseReport& report) {
  io("machine", report.machine);
  io("input", report.input);
  io("request", report.request);
  io("voxels", report.voxels);
  io("sides", report.sides);
  io("files", report.files.entries);
  io("input_refusal", report.inputRefusal);
  io("file_warnings", report.fileWarnings);
  io("sweep", report.sweep);
  describeIfAny(io, "checkpoint", report.checkpoint);
  io.added("diagnosis", report.diagnosis);
  if constexpr (Io::kReads) {
    io.require(report.sides.size() >= 2, "the sides");
    for (SparseOutcome& outcome : report.sides) outcome.side = sparseSide(outcome.side.name);
  }
}

template <class Io>
void describe(Io& io, SparseChoices& choices) {
  io("layer", choices.layer);
  io("frame", choices.frame);
  io("colouring", choices.colouring);
  io("channel", choices.channel);
  io("marks_new", choices.marksNew);
  io("raw_cloud", choices.rawCloud);
  io("selected", choices.selected);
  io("traces", choices.traces);
  io("map_look", choices.mapLook);
  io("zoom", choices.viewport.zoom);
  io("pan", choices.viewport.pan);
  io("measure", choices.measure);
  io("maximised", choices.maximised);
}

template <class Io>
void describe(Io& io, SparseStudyView& view) {
  describeView(io, view);
}

template <class Io>
void describe(Io& io, SparseStudy& study) {
  io("report", study.report);
  io("view", study.view);
  io.added("history", study.history);
  io.added("sequence", study.sequence);
}

}  // namespace voxelscope
