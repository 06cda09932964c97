#pragma once

#include "core/base/task.hpp"
#include "core/timing/passes.hpp"

namespace voxelscope {

/// By memcpy on so many threads, between buffers too large for a cache.
double measureHostCeiling(int threads, RedrawWatch* redraws = nullptr, const Task& task = {});
/// The same, measured once for each count of threads. 0 if there is too little memory for it.
double hostCeiling(int threads, RedrawWatch* redraws = nullptr, const Task& task = {});

/// For a GPU run its upload, kernels and download; for any other, the whole run.
std::vector<Bandwidth> bandwidthsOf(const Timings& timings, Traffic traffic, const GpuCeilings& gpu,
                                    double host);
/// `gpu` is null for a run on so many `threads`.
void addBandwidths(Timings& timings, Traffic traffic, const GpuPasses* gpu, int threads,
                   const Repetition& repetition, const Task& task);

/// The median of the stages of this name, or 0.
double stageMs(const Timings& timings, std::string_view name);

/// Of the stages' time, from 0 to 1.
double transferShare(const Timings& gpu);

/// A sentence if a GPU's separate passes contradict each other, as when the card is shared. Otherwise empty.
std::string disturbanceOf(const Timings& timings);

/// What to work on next, as sentences, for a GPU run. `others` may hold CPU runs of the same job.
std::vector<std::string> verdictOf(const Timings& gpu, const std::vector<NamedTimings>& others);
/// Of the first GPU run among runs of one job; empty if there is none.
std::vector<std::string> verdictOf(const std::vector<NamedTimings>& runs);

}  // namespace voxelscope
