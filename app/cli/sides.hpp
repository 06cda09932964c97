#pragma once

#include "app/cli/options.hpp"
#include "core/normals/compare/gate.hpp"

namespace voxelscope::cli {

/// What `normals` and `compare` share. They differ only in how the sides are named.
struct SidesCommand {
  std::vector<std::string> inputs;
  ImportChoices import;
  /// By default the fastest available.
  std::optional<std::string> backend;
  SettingsOptions settings;
  SettingsOptions settingsOfB;
  bool sameCentroids = false;
  AccuracyGate gate;
  TimingOptions timing;
  OutputOptions output;

  /// All but the inputs and the backend.
  void addTo(CLI::App& command);
  NormalsSide backendSide() const;
  ExitCode run(std::vector<NormalsSide> sides, bool json) const;
  /// Takes the inputs one after another, on side A alone.
  ExitCode runSequence(bool json) const;
};

}  // namespace voxelscope::cli
