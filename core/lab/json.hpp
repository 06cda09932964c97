#pragma once

#include "core/lab/finding.hpp"
#include "core/report/json_parts.hpp"

namespace voxelscope {

inline Json findingsJson(const Findings& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) {
    Json& entry = list.emplace_back(
        Json{{"kind", finding.kindName()}, {"line", finding.line}, {"message", finding.message}});
    if (finding.otherLine > 0) entry["other_line"] = finding.otherLine;
  }
  return list;
}

}  // namespace voxelscope
