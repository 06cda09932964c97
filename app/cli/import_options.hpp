#pragma once

#include "app/cli/command.hpp"
#include "core/cloud/import_choices.hpp"

namespace voxelscope::cli {

/// The flags for files that do not describe themselves. `choices` must outlive the parsing.
void addImportOptions(CLI::App& command, ImportChoices& choices);

}  // namespace voxelscope::cli
