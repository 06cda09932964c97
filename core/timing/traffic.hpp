#pragma once

#include <string>

namespace voxelscope {

/// The least that a run has to move: its input once, and its result once.
struct Traffic {
  double inputBytes = 0;
  double resultBytes = 0;
  /// What a CPU's one row of bandwidth is called.
  const char* work = "whole run";
};

/// What plain copies reach on this machine, in GB/s. Copies within one memory count bytes read and written.
struct GpuCeilings {
  double upload = 0;
  double download = 0;
  double device = 0;
};

struct Bandwidth {
  std::string what;
  double bytes = 0;
  double ms = 0;
  /// 0 if none was measured.
  double ceiling = 0;

  double achieved() const { return bytes / ms / 1e6; }
};

}  // namespace voxelscope
