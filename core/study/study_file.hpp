#pragma once

#include "core/run/workspace_names.hpp"

#include <cstdint>
#include <string>

namespace voxelscope {

inline constexpr std::string_view kStudyExtension = ".vxs";
inline constexpr std::uint32_t kStudyFormat = 2;

bool isStudyName(const std::string& path);

/// Call this before long work. Throws UsageError for another extension, and Error if the file cannot be
/// written.
void checkStudyPath(const std::string& path);

/// The workspace that saved a study. It is empty if that cannot be told, and then loading the study gives the
/// reason.
std::string workspaceOfStudy(const std::string& path);

}  // namespace voxelscope
