#include "core/timing/trace.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {

SpanKind kindOfStage(std::string_view name) {
  if (name == "upload") return SpanKind::Upload;
  return name == "download" ? SpanKind::Download : SpanKind::Compute;
}

double endMs(const Trace& trace) {
  return trace.empty() ? 0 : std::ranges::max(trace, {}, &Span::endMs).endMs;
}

std::vector<std::string> lanesOf(const Trace& trace) {
  std::vector<std::string> lanes;
  for (const Span& span : trace) {
    if (std::ranges::count(lanes, span.lane) == 0) lanes.push_back(span.lane);
  }
  return lanes;
}

double overlapShare(const Trace& trace) {
  struct Edge {
    double ms;
    SpanKind kind;
    int change;
  };
  std::vector<Edge> edges;
  for (const Span& span : trace)
    edges.insert(edges.end(), {{span.startMs, span.kind, 1}, {span.endMs, span.kind, -1}});
  std::ranges::sort(edges, {}, &Edge::ms);
  std::array<int, 3> running{};
  double overlapMs = 0;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    running.at(static_cast<std::size_t>(edges[i].kind)) += edges[i].change;
    if (std::ranges::count(running, 0) < 2) overlapMs += edges[i + 1].ms - edges[i].ms;
  }
  return overlapMs > 0 ? overlapMs / endMs(trace) : 0;
}

}  // namespace voxelscope
