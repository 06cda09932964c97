#pragma once

#include "core/base/error.hpp"

#include <functional>
#include <stop_token>
#include <string>

namespace voxelscope {

/// How long work learns that it should stop, and says how far it is. The default does neither.
struct Task {
  std::stop_token stop;
  /// `fraction` runs from 0 to 1 within each activity. It is called on the thread that started the work.
  std::function<void(const std::string& activity, double fraction)> onProgress;

  /// Any thread may call this.
  void throwIfCancelled() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  void report(const std::string& activity, double fraction) const {
    throwIfCancelled();
    if (onProgress) onProgress(activity, fraction);
  }
};

}  // namespace voxelscope
