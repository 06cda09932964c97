#pragma once

#include "core/cloud/import_choices.hpp"

// The layout that the user gave for a file or a folder, kept in their settings until that file changes. Of
// several files, the first stands for all.
namespace voxelscope {

ImportChoices rememberedImport(const std::vector<std::string>& names, FrameKind kind = FrameKind::Clouds);
void rememberImport(const std::vector<std::string>& names, const ImportChoices& choices,
                    FrameKind kind = FrameKind::Clouds);

}  // namespace voxelscope
