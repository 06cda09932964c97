#pragma once

#include "core/base/error.hpp"

#include <nlohmann/json.hpp>

namespace voxelscope {

/// JSON that a user wrote, which may have comments. Throws Error with the cause; the caller adds the name.
inline nlohmann::ordered_json parseUsersJson(std::string_view text) {
  try {
    return nlohmann::ordered_json::parse(text, nullptr, true, true);
  } catch (const nlohmann::ordered_json::exception& failure) {
    const std::string_view reason = failure.what();
    throw Error("it is not valid JSON: " + std::string(reason.substr(reason.find(' ') + 1)));
  }
}

}  // namespace voxelscope
