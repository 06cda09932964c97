#pragma once

#include "core/bev/report/report.hpp"
#include "core/image/pixel_owner.hpp"
#include "core/image/report/report.hpp"
#include "core/lessons/figures.hpp"
#include "core/normals/inspect/inspection.hpp"
#include "core/sparse/report/report.hpp"

// The names here are a lesson's vocabulary, and docs/lessons.md lists them.
namespace voxelscope {

/// Each name starts with `side` and a dot.
void addTimingFigures(Figures& figures, const std::string& side, const Timings& timings, double firstCallMs);
void addSpeedupFigures(Figures& figures, const std::vector<Speedup>& speedups);

/// The pointers may be null.
Figures figuresOf(const NormalsReport& report, const Inspection* selected);
Figures figuresOf(const BevReport& report);
Figures figuresOf(const SparseReport& report, std::size_t layer);
Figures figuresOf(const ImageReport& report, const PixelOwner* owner);

}  // namespace voxelscope
