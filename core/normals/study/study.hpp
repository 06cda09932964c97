#pragma once

#include "core/display/orbit_camera.hpp"
#include "core/normals/display/choices.hpp"
#include "core/normals/sweep/scaling.hpp"
#include "core/normals/sweep/sweep.hpp"
#include "core/report/sequence.hpp"
#include "core/study/study_file.hpp"

namespace voxelscope {

/// How the window was arranged.
struct StudyView {
  CameraPose camera;
  ViewOptions options;
  DisplayChoices choices;
  /// In the file's coordinates.
  std::optional<Vec3d> selection;
  /// The share of the height that the panes had.
  double paneShare = 0.6;
  std::string resultsTab;
  std::string sidebarTab;
  /// Where a distance is being measured from.
  std::optional<Vec3d> measuringFrom = {};
};

/// Everything needed to show a piece of work again, on any machine.
struct Study {
  ReportPtr report;
  std::vector<ReportPtr> history = {};
  std::optional<Sweep> sweep = {};
  std::optional<Scaling> scaling = {};
  std::optional<Sequence> sequence = {};
  /// The command line has none to save.
  std::optional<StudyView> view = {};
};

/// On failure an existing file stays as it was.
void saveStudy(const Study& study, const std::string& path, const Task& task = {});

/// Throws Error naming the file and the cause.
Study loadStudy(const std::string& path, const Task& task = {});

}  // namespace voxelscope
