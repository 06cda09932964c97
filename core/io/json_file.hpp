#pragma once

#include "core/base/error.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope {

/// Parses JSON that a user wrote, which may have comments and be in UTF-16. `warnings` gets a sentence for
/// each key that is given twice. Throws Error with the cause; the caller adds the name.
nlohmann::ordered_json parseUsersJson(std::string_view text, std::vector<std::string>* warnings = nullptr);

}  // namespace voxelscope
