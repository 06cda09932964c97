#pragma once

#include "app/cli/command.hpp"
#include "core/cloud/import_choices.hpp"

namespace voxelscope::cli {

/// The flags for files that do not describe themselves. `choices` must outlive the parsing.
void addImportOptions(CLI::App& command, ImportChoices& choices);

/// --topic and --frame alone.
void addFrameOptions(CLI::App& command, ImportChoices& choices);

/// --sequence. The import's options must have been added.
CLI::Option* addSequenceFlag(CLI::App& command, bool& sequence);

/// Once all is parsed. For a command that takes one cloud, poses with no frame mean the map of all frames.
/// Throws UsageError for a range of frames that nothing would use.
void settleFrames(ImportChoices& choices, bool takesFrames);

}  // namespace voxelscope::cli
