#pragma once

#include "core/image/display/choices.hpp"
#include "core/image/report/report.hpp"
#include "core/report/sequence.hpp"
#include "core/study/study_file.hpp"

namespace voxelscope {

/// The image and both sides' results are in it, so it opens on any machine.
struct ImageStudy {
  ImageReport report;
  /// The command line has none to save.
  std::optional<ImageChoices> choices = {};
  std::string resultsTab = {};
  std::vector<ImageReportPtr> history = {};
  std::optional<Sequence> sequence = {};
};

/// On failure an existing file stays as it was.
void saveImageStudy(const ImageStudy& study, const std::string& path, const Task& task = {});

/// Throws Error naming the file and the cause.
ImageStudy loadImageStudy(const std::string& path, const Task& task = {});

}  // namespace voxelscope
