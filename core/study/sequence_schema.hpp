#pragma once

#include "core/report/sequence.hpp"
#include "core/study/common_schema.hpp"

// What a study holds of a drive. See common_schema.hpp.
namespace voxelscope {

constexpr FrameFigure::Unit lastOf(FrameFigure::Unit) {
  return FrameFigure::Unit::Number;
}

template <class Io>
void describe(Io& io, FrameSeries& series) {
  io("key", series.figure.key);
  io("label", series.figure.label);
  io("unit", series.figure.unit);
  io("lowest_is_worst", series.figure.lowestIsWorst);
  io("repeats", series.figure.repeats);
  io("values", series.values);
}

/// A frame as a study stores it. Earlier studies have no series, and count each frame's voxels here.
struct StoredFrame {
  Sequence::Frame frame;
  std::optional<std::size_t> voxels = {};
};

template <class Io>
void describe(Io& io, StoredFrame& stored) {
  io("path", stored.frame.name);
  io("total_ms", stored.frame.totalMs);
  io.added("refusal", stored.frame.refusal);
  if constexpr (Io::kReads) io.added("voxels", stored.voxels);
}

template <class Io>
void describe(Io& io, Sequence& sequence) {
  std::vector<StoredFrame> stored;
  for (const Sequence::Frame& frame : sequence.frames) stored.push_back({frame});
  io("frames", stored);
  io("current", sequence.current);
  io.added("inputs", sequence.inputs);
  io.added("import", sequence.import);
  io.added("series", sequence.series);
  if constexpr (Io::kReads) {
    for (const StoredFrame& each : stored) sequence.frames.push_back(each.frame);
    io.require(sequence.current < sequence.frames.size(), "the frame's number");
    for (const FrameSeries& series : sequence.series)
      io.require(series.values.size() == stored.size(), "a figure of the frames");
    const bool namesFiles = sequence.inputs.empty();
    for (std::size_t i = 0; namesFiles && i < stored.size(); ++i) {
      sequence.inputs.push_back(stored[i].frame.name);
      if (const std::size_t voxels = stored[i].voxels.value_or(0))
        sequence.note(i, {{{"voxels", "voxels"}, static_cast<double>(voxels)}});
    }
  }
}

}  // namespace voxelscope
