#pragma once

#include "core/lessons/figures.hpp"
#include "core/timing/timings.hpp"

// The names here are a lesson's vocabulary, and docs/lessons.md lists them.
namespace voxelscope {

/// As in "2.5×".
std::string formatRatio(double ratio);
/// 0 of nothing.
double shareOf(std::size_t part, std::size_t whole);

/// Each name starts with `side` and a dot.
void addTimingFigures(Figures& figures, const std::string& side, const Timings& timings, double firstCallMs);
void addSpeedupFigures(Figures& figures, const std::vector<Speedup>& speedups);

}  // namespace voxelscope
