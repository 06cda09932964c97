#pragma once

#include "core/base/task.hpp"
#include "core/cloud/raw_cloud.hpp"
#include "core/cloud/sample_name.hpp"

#include <span>

namespace voxelscope {

struct SampleSpec {
  std::string name;
  std::size_t points = 0;
  /// Standard deviation of the range, in metres.
  double noise = 0;
  std::uint64_t seed = 1;
};

struct SampleInfo {
  SampleSpec defaults;
  std::string description;
};

inline constexpr double kMostSampleNoise = 10;

std::vector<SampleInfo> builtInSamples();

/// Reads "sample:city?points=2000000&noise=0.01&seed=7". Throws Error for anything it does not know.
SampleSpec parseSampleName(std::string_view input);

/// Reverses parseSampleName(), and leaves out options that are at their default.
std::string sampleName(const SampleSpec& spec);

/// Each point's true normal is in the fields normal_x, normal_y and normal_z.
RawCloud makeSample(const SampleSpec& spec, const Task& task = {});

}  // namespace voxelscope
