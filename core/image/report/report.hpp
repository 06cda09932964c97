#pragma once

#include "core/image/timing.hpp"
#include "core/timing/bandwidth.hpp"
#include "core/timing/machine.hpp"

namespace voxelscope {

struct ImageRequest {
  ImageSettings settings = {};
  /// Backends' names. B may be empty.
  std::array<std::string, 2> sides = {};
};

/// The one record that the window, the tables, the JSON and a study all show.
struct ImageReport {
  Machine machine;
  std::string name;
  ImageJob job;
  double loadMs = 0;
  /// Side A, and then any side B.
  std::vector<ImageRun> runs = {};
  std::optional<ImageDifference> difference = {};
  GpuCeilings gpuCeilings = {};
  /// For each of the runs that is on a CPU, with its threads.
  std::vector<double> hostCeilings = {};
  /// Its settings are the job's.
  ImageRequest request = {};
  /// Runs that are only timed, and keep no result.
  std::vector<ImageRun> others = {};
  /// As sentences, for each backend that did not run.
  std::vector<std::string> refusals = {};

  /// The image's note and the refusals, as sentences.
  std::vector<std::string> warnings() const;
  /// Why this backend did not run; empty if it did.
  std::string refusalFor(const std::string& backend) const;

  /// Null if that side has no result yet.
  const ImageRun* run(std::size_t side) const { return side < runs.size() ? &runs[side] : nullptr; }
  Traffic traffic() const;

  /// The pixels' bytes over each step's time. Padding is not counted.
  std::vector<Bandwidth> bandwidths(std::size_t side) const;
  /// Of the first GPU run; empty if there is none.
  std::vector<std::string> verdict() const;
  std::vector<Speedup> speedups() const;
};

using ImageReportPtr = std::shared_ptr<const ImageReport>;

/// "gray, 1 frame", and for a GPU how it is fed.
std::string settingsText(const ImageSettings& settings, bool onGpu);
/// What is timed besides its Timings.
std::vector<std::pair<std::string, Statistics>> furtherFigures(const ImageRun& run);
std::string differenceText(const ImageDifference& difference);
/// "1 frame of 1920 × 1080, RGB to grey: 6.221 MB in, 2.074 MB out".
std::string imageSummary(const ImageReport& report);

std::string imageText(const ImageReport& report);
std::string imageJson(const ImageReport& report);
/// In the Trace Event format that Perfetto and chrome://tracing open, with a process for each side.
std::string chromeTrace(const ImageReport& report);

}  // namespace voxelscope
