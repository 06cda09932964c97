#pragma once

#include "core/base/parameter.hpp"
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

/// Each parameter under its key, unless a figure has that name already.
template <class Table, class Settings>
void addParameterFigures(Figures& figures, const Table& table, const Settings& settings) {
  forEachParameter(table, [&](const auto& parameter) {
    figures.values.try_emplace(std::string(parameter.key), parameter.textIn(settings));
  });
}

}  // namespace voxelscope
