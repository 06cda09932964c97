#include "core/report/chrome_trace.hpp"

#include "core/report/json_parts.hpp"

namespace voxelscope {

std::string chromeTrace(const std::vector<NamedTimings>& sides, const Machine& machine,
                        const std::string& input) {
  constexpr std::array kKinds{"upload", "compute", "download"};
  Json events = Json::array();
  for (std::size_t side = 0; side < sides.size(); ++side) {
    const auto name = [&](const char* what, std::size_t lane, const std::string& text) {
      events.push_back(
          {{"ph", "M"}, {"name", what}, {"pid", side + 1}, {"tid", lane + 1}, {"args", {{"name", text}}}});
    };
    name("process_name", 0, sides[side].backend);
    const std::vector<std::string> lanes = lanesOf(sides[side].timings.trace);
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) name("thread_name", lane, lanes[lane]);
    for (const Span& span : sides[side].timings.trace) {
      events.push_back({{"ph", "X"},
                        {"name", span.name},
                        {"cat", kKinds.at(static_cast<std::size_t>(span.kind))},
                        {"pid", side + 1},
                        {"tid", std::ranges::find(lanes, span.lane) - lanes.begin() + 1},
                        {"ts", 1000 * span.startMs},
                        {"dur", 1000 * (span.endMs - span.startMs)},
                        {"args", {{"frame", span.frame}}}});
    }
  }
  return jsonText(
      {{"traceEvents", events}, {"otherData", {{"machine", machine.summary()}, {"input", input}}}});
}

}  // namespace voxelscope
