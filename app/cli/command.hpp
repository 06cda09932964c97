#pragma once

#include <CLI/App.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace voxelscope::cli {

enum ExitCode { kSuccess = 0, kFailure = 1, kWrongUsage = 2, kGateFailed = 3 };

/// A command declares its options on its own CLI::App, and returns what to run once they are parsed.
using Action = std::function<ExitCode(bool json)>;

Action defineInfo(CLI::App& command);
Action defineNormals(CLI::App& command);
Action defineCompare(CLI::App& command);
Action defineSweep(CLI::App& command);
Action defineRegister(CLI::App& command);
Action defineBev(CLI::App& command);
Action defineSparse(CLI::App& command);
Action defineImage(CLI::App& command);
Action defineLab(CLI::App& command);
Action defineBench(CLI::App& command);
Action defineDiagnostics(CLI::App& command);

CLI::Option* addInputOption(CLI::App& command, std::vector<std::string>& inputs);
/// `names` are those of a pipeline's backends.
CLI::Option* addBackendOption(CLI::App& command, std::optional<std::string>& backend,
                              const std::vector<std::string>& names);

/// --time-limit, whose default is the value that `seconds` has now.
void addTimeLimit(CLI::App& command, double& seconds,
                  const std::string& whose = "For each run of a run:COMMAND");

/// To standard output, without control characters. Throws Error if that fails, as on a full disk.
void print(const std::string& text);
/// To standard error.
void printWarnings(const std::vector<std::string>& warnings);

}  // namespace voxelscope::cli
