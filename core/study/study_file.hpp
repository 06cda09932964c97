#pragma once

#include "core/run/workspace_names.hpp"

#include <cstdint>
#include <string>

namespace voxelscope {

inline constexpr std::string_view kStudyExtension = ".vxs";
inline constexpr std::uint32_t kStudyFormat = 2;

bool isStudyName(const std::string& path);

/// For use before long work. Throws UsageError for another extension, and Error if it cannot be written.
void checkStudyPath(const std::string& path);

/// Empty if it cannot be told, in which case loading the study gives the reason.
std::string workspaceOfStudy(const std::string& path);

}  // namespace voxelscope
