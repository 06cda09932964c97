#pragma once

#include "core/base/parameter.hpp"
#include "core/cloud/cloud.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/display/view_options.hpp"
#include "core/report/mismatch_cause.hpp"
#include "core/run/sides.hpp"
#include "core/timing/machine.hpp"

#include <algorithm>

// What the studies of every workspace hold. In this and the other schemas, the keys, the numbers of the enums
// and the layouts of the arrays are the file format: a change to any of them needs a new kStudyFormat, and a
// way to read the old. A new key needs neither, if it is `added`.
namespace voxelscope {

constexpr UpAxis lastOf(UpAxis) {
  return UpAxis::MinusZ;
}
constexpr LengthUnit lastOf(LengthUnit) {
  return LengthUnit::Inch;
}
constexpr SensorClue lastOf(SensorClue) {
  return SensorClue::MissingReturns;
}
constexpr SpanKind lastOf(SpanKind) {
  return SpanKind::Download;
}
constexpr Transfer lastOf(Transfer) {
  return Transfer::PageableCopies;
}

template <class Io, class T>
void describe(Io& io, Vec3<T>& v) {
  io("x", v.x);
  io("y", v.y);
  io("z", v.z);
}

template <class Io, class T>
void describe(Io& io, Box<T>& box) {
  io("min", box.min);
  io("max", box.max);
}

template <class Io>
void describe(Io& io, Statistics& s) {
  io("count", s.count);
  io("mean", s.mean);
  io("min", s.min);
  io("p25", s.p25);
  io("median", s.median);
  io("p75", s.p75);
  io("p95", s.p95);
  io("p99", s.p99);
  io("max", s.max);
}

template <class Io>
void describe(Io& io, Machine& machine) {
  io("cpu", machine.cpu);
  io("threads", machine.threads);
  io("simd", machine.simd);
  io("system", machine.system);
  io("voxelscope", machine.version);
  io("compiler", machine.compiler);
  io("pcl", machine.pcl);
  io("gpu_unavailable", machine.gpu.unavailable);
  io("gpu", machine.gpu.name);
  io("gpu_capability", machine.gpu.computeCapability);
  io("gpu_memory", machine.gpu.memoryBytes);
  io("cuda_driver", machine.gpu.driver);
  io("cuda_runtime", machine.gpu.runtime);
  io("gpu_startup_ms", machine.gpu.startupMs);
  io.added("recorded", machine.recorded);
}

template <class Io>
void describe(Io& io, Field& field) {
  io("name", field.name);
  bool wide = field.values.index() == 1;
  io("float64", wide);
  if (Io::kReads && wide) field.values = Buffer<double>();
  std::visit([&](auto& values) { io("values", values); }, field.values);
}

template <class Io>
void describe(Io& io, FrameRange& range) {
  io("first", range.first);
  io("last", range.last);
  io("step", range.step);
  if constexpr (Io::kReads) io.require(range.step > 0, "a range of frames");
}

template <class Io>
void describe(Io& io, FramePlace& place) {
  io("inputs", place.inputs);
  io("frame", place.frame);
  io("frames", place.frames);
  if constexpr (Io::kReads) io.require(!place.inputs.empty(), "a frame's place");
}

template <class Io>
void describe(Io& io, ImportChoices& choices) {
  io("columns", choices.columns);
  io("separator", choices.separator);
  io("decimal", choices.decimal);
  io("skip", choices.skip);
  io("type", choices.type);
  io("from_degrees", choices.fromDegrees);
  io.added("unit", choices.unit);
  io.added("topic", choices.topic);
  io.added("intrinsics", choices.intrinsics);
  io.added("depth_scale", choices.depthScale);
  io.added("surface_points", choices.surfacePoints);
  io.added("frame", choices.frame);
  io.added("frames", choices.frames);
  io.added("poses", choices.poses);
  io.added("accumulate", choices.accumulate);
}

template <class Io>
void describe(Io& io, CloudSource& source) {
  io("name", source.name);
  io("format", source.format);
  io("points", source.points);
  io.added("unit", source.unit);
  io.added("import", source.import);
  io.added("faces", source.faces);
  io.added("place", source.place);
}

template <class Io>
void describe(Io& io, Rotation& rotation) {
  io("w", rotation.w);
  io("axis", rotation.axis);
}

template <class Io>
void describe(Io& io, Scan& scan) {
  io("first", scan.first);
  io("count", scan.count);
  io("sensor", scan.sensor);
  io("clue", scan.clue);
}

template <class Io>
void describe(Io& io, Coordinates& coordinates) {
  io("unit", coordinates.unit);
  io("earth_centred", coordinates.earthCentred);
  io("file_system", coordinates.fileSystem);
  io("working_system", coordinates.workingSystem);
  io("turn", coordinates.turn);
  io("scale", coordinates.scale);
  io("change", coordinates.change);
  io("file_bounds", coordinates.fileBounds);
}

template <class Io>
void describe(Io& io, Cloud& cloud) {
  io("origin", cloud.origin);
  io("points", cloud.points);
  io("finite_points", cloud.finitePoints);
  io("bounds", cloud.bounds);
  io("colours", cloud.colours);
  io("fields", cloud.fields);
  io("viewpoint", cloud.viewpoint);
  io("rows", cloud.rows);
  io("up", cloud.up);
  io("sources", cloud.sources);
  io("warnings", cloud.warnings);
  io.added("view_rotation", cloud.viewRotation);
  io.added("scans", cloud.scans);
  io.added("coordinates", cloud.coordinates);
  io.added("withheld", cloud.leftOut.withheld);
  io.added("no_return", cloud.leftOut.noReturn);
  if constexpr (Io::kReads) {
    const auto fits = [&](const auto& values) { return values.size() == cloud.points.size(); };
    io.require(cloud.colours.empty() || fits(cloud.colours), "the colours' count");
    for (const Field& field : cloud.fields) io.require(std::visit(fits, field.values), "a field's size");
    const std::size_t count = cloud.points.size();
    for (const Scan& scan : cloud.scans)
      io.require(scan.first <= count && scan.count <= count - scan.first && isFinite(scan.sensor), "a scan");
    io.require(std::max(cloud.leftOut.withheld, cloud.leftOut.noReturn) <= count &&
                   cloud.leftOut.total() + cloud.finitePoints <= count,
               "the count of points left out");
    io.require(cloud.rows > 0 && !cloud.sources.empty() && isFinite(cloud.origin) &&
                   std::cmp_equal(std::ranges::count_if(cloud.points, isFinite<float>), cloud.finitePoints),
               "a cloud");
  }
}

template <class Io>
void describe(Io& io, StageStatistics& stage) {
  io("name", stage.name);
  io("ms", stage.ms);
}

template <class Io>
void describe(Io& io, GpuTimings& gpu) {
  io("device", gpu.device);
  io("pageable", gpu.pageable);
  io("copies", gpu.copies);
  io("transfer", gpu.transfer);
  io("route", gpu.route);
}

template <class Io>
void describe(Io& io, Span& span) {
  io("lane", span.lane);
  io("name", span.name);
  io("kind", span.kind);
  io("frame", span.frame);
  io("start_ms", span.startMs);
  io("end_ms", span.endMs);
  if constexpr (Io::kReads)
    io.require(span.startMs >= 0 && span.endMs >= 0 && std::isfinite(span.startMs + span.endMs),
               "a timeline");
}

template <class Io>
void describe(Io& io, Bandwidth& bandwidth) {
  io("what", bandwidth.what);
  io("bytes", bandwidth.bytes);
  io("ms", bandwidth.ms);
  io("ceiling", bandwidth.ceiling);
  if constexpr (Io::kReads) io.require(bandwidth.bytes >= 0 && bandwidth.bytes < 0x1p63, "a bandwidth");
}

template <class Io>
void describe(Io& io, Timings& timings) {
  io("total", timings.total);
  io("stages", timings.stages);
  io("gpu", timings.gpu);
  io.added("trace", timings.trace);
  io.added("bandwidths", timings.bandwidths);
  io.added("fit", timings.fit);
}

/// A study that is older than a parameter leaves it at its default.
template <class Io, class Table, class Settings>
void describeParameters(Io& io, const Table& table, Settings& settings) {
  forEachParameter(
      table, [&](const auto& parameter) { io.added(parameter.key.data(), settings.*parameter.member); });
}

template <class Io>
void describe(Io& io, MismatchCause& cause) {
  io("key", cause.key);
  io("evidence", cause.evidence);
}

template <class Io>
void describeRun(Io& io, RunRecord& run) {
  io("backend", run.backend);
  io("threads", run.threads);
  io("first_call_ms", run.firstCallMs);
  io.added("memory_bytes", run.memoryBytes);
}

/// A pipeline with sides of more kinds has a describe() of its own.
template <class Io, class Run>
void describe(Io& io, Outcome<Side, Run>& outcome) {
  io("name", outcome.side.name);
  io("run", outcome.run);
  io("refusal", outcome.refusal);
  if constexpr (Io::kReads) outcome.side = Side::named(outcome.side.name);
}

/// Works out again what a study does not store of each pinned report.
template <class Report, class Complete>
void completeHistory(std::vector<std::shared_ptr<const Report>>& history, const Complete& complete) {
  for (std::shared_ptr<const Report>& stored : history) {
    const auto whole = std::make_shared<Report>(*stored);
    complete(*whole);
    stored = whole;
  }
}

template <class Io>
void describeScene(Io& io, CameraPose& camera, ViewOptions& options) {
  io("up", camera.up);
  io("pivot", camera.pivot);
  io("distance", camera.distance);
  io("yaw", camera.yaw);
  io("pitch", camera.pitch);
  io("focus", camera.focus);
  io("focus_radius", camera.focusRadius);
  io("point_size", options.pointSize);
  io("eye_dome", options.eyeDome);
  io("axes", options.axes);
  io("scale_bar", options.scaleBar);
}

}  // namespace voxelscope
