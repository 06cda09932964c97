#pragma once

#include "app/cli/options.hpp"
#include "core/normals/compare/gate.hpp"

namespace voxelscope::cli {

/// What `normals` and `compare` share. They differ only in how the sides are named.
struct SidesCommand {
  std::vector<std::string> inputs;
  ImportChoices import;
  PointFilter filter;
  std::vector<Vec3d> flips;
  /// A file, or for runFolder() a folder.
  std::optional<std::string> pointsPath;
  /// By default the fastest available.
  std::optional<std::string> backend;
  SettingsOptions settings;
  SettingsOptions settingsOfB;
  bool sameCentroids = false;
  double programSeconds = kUsualProgramSeconds;
  AccuracyGate gate;
  TimingOptions timing;
  OutputOptions output;

  /// All but the inputs and the backend.
  void addTo(CLI::App& command);
  NormalsSide backendSide() const;
  /// Runs, judges and saves. `caveats` gets a sentence for each thing that saving loses.
  ReportPtr answer(std::vector<NormalsSide> sides, std::vector<std::string>& caveats,
                   const Given& given = {});
  ExitCode run(std::vector<NormalsSide> sides, bool json);
  /// Takes the inputs one after another, on side A alone.
  ExitCode runSequence(bool json) const;
  /// Saves the points of each input into a folder. `extension` may be empty.
  ExitCode runFolder(const std::string& extension, bool json) const;
  /// Everything that can be refused before any work is done.
  void check(const std::vector<NormalsSide>& sides) const;
};

}  // namespace voxelscope::cli
