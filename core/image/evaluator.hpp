#pragma once

#include "core/image/report/report.hpp"

namespace voxelscope {

struct ImageInput {
  std::string name;
  ImagePtr image;
  double loadMs = 0;
};

/// See openImage().
ImageInput openImageInput(const std::string& name);

/// With nothing answered yet.
ImageReport blankImageReport(Machine machine, const ImageInput& input, const ImageRequest& request);

struct ImageEvaluation {
  int threads = 1;
  Repetition repetition = {};
  /// Times the other available backends too.
  bool everyBackend = false;
  /// Called whenever the report has more to show.
  std::function<void()> onAnswer = [] {};
};

/// Fills in a blank report. If side A does not run, nothing else does.
void answer(ImageReport& report, const std::vector<ImageBackend>& backends, const ImageEvaluation& how,
            const Task& task = {});

}  // namespace voxelscope
