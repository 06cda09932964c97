#pragma once

#include <string>
#include <vector>

namespace voxelscope {

enum class SpanKind { Upload, Compute, Download };

/// One step of a run, in milliseconds from the run's start.
struct Span {
  /// A stream, or the host.
  std::string lane;
  std::string name;
  SpanKind kind = SpanKind::Compute;
  int frame = 0;
  double startMs = 0;
  double endMs = 0;
};

using Trace = std::vector<Span>;

SpanKind kindOfStage(std::string_view name);
double endMs(const Trace& trace);
/// In the order in which they first appear.
std::vector<std::string> lanesOf(const Trace& trace);
/// The share of the run in which steps of two or three kinds were under way at once.
double overlapShare(const Trace& trace);

}  // namespace voxelscope
