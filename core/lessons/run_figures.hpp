#pragma once

#include "core/base/share.hpp"
#include "core/lessons/figures.hpp"
#include "core/timing/timings.hpp"

// The names here are a lesson's vocabulary, and docs/lessons.md lists them.
namespace voxelscope {

/// Formats a ratio as "2.5×".
std::string formatRatio(double ratio);

/// Each name starts with `side` and a dot.
void addTimingFigures(Figures& figures, const std::string& side, const Timings& timings, double firstCallMs);
void addSpeedupFigures(Figures& figures, const std::vector<Speedup>& speedups);

}  // namespace voxelscope
