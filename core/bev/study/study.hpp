#pragma once

#include "core/bev/display/choices.hpp"
#include "core/bev/report/report.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/display/view_options.hpp"
#include "core/report/sequence.hpp"
#include "core/study/study_file.hpp"

namespace voxelscope {

/// How the window was arranged.
struct BevStudyView {
  CameraPose camera = {};
  ViewOptions options = {};
  BevChoices choices = {};
  std::string resultsTab = {};
  std::string sidebarTab = {};
};

/// The images, the sweep, the features and the maps are all in it, so it opens on any machine.
struct BevStudy {
  BevReport report;
  /// The command line has none to save.
  std::optional<BevStudyView> view = {};
  std::vector<BevReportPtr> history = {};
  std::optional<Sequence> sequence = {};
};

/// On failure an existing file stays as it was.
void saveBevStudy(const BevStudy& study, const std::string& path, const Task& task = {});

/// Throws Error naming the file and the cause.
BevStudy loadBevStudy(const std::string& path, const Task& task = {});

}  // namespace voxelscope
