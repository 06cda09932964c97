#pragma once

#include "core/timing/bandwidth.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

/// In the Trace Event format that Perfetto and chrome://tracing open, with a process for each side.
std::string chromeTrace(const std::vector<NamedTimings>& sides, const Machine& machine,
                        const std::string& input);

}  // namespace voxelscope
