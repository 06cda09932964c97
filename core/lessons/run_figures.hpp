#pragma once

#include "core/inspect/inspection.hpp"
#include "core/inspect/pixel_owner.hpp"
#include "core/lessons/figures.hpp"
#include "core/report/bev_report.hpp"
#include "core/report/image_report.hpp"
#include "core/report/sparse_report.hpp"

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
