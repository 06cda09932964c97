#pragma once

#include "core/display/orbit_camera.hpp"
#include "core/display/view_options.hpp"
#include "core/report/sequence.hpp"
#include "core/sparse/display/choices.hpp"
#include "core/sparse/report/report.hpp"
#include "core/study/study_file.hpp"

namespace voxelscope {

/// How the window was arranged.
struct SparseStudyView {
  CameraPose camera = {};
  ViewOptions options = {};
  SparseChoices choices = {};
  std::string resultsTab = {};
  std::string sidebarTab = {};
};

/// The input, the weights' files and every layer's output are in it, so it opens on any machine.
struct SparseStudy {
  SparseReport report;
  /// The command line has none to save.
  std::optional<SparseStudyView> view = {};
  std::vector<SparseReportPtr> history = {};
  std::optional<Sequence> sequence = {};
};

/// On failure an existing file stays as it was.
void saveSparseStudy(const SparseStudy& study, const std::string& path, const Task& task = {});

/// Throws Error naming the file and the cause.
SparseStudy loadSparseStudy(const std::string& path, const Task& task = {});

}  // namespace voxelscope
