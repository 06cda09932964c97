#pragma once

#include "core/io/scalar_type.hpp"

#include <optional>
#include <string>
#include <string_view>

// What VTK's legacy and XML files share.
namespace voxelscope {

/// By either format's name for it, in any case. Nothing for text, bits and the like.
std::optional<ScalarType> vtkType(std::string_view name);

/// Takes the next run of characters that are not blank off `text`. It is empty at the end.
std::string_view takeWord(std::string_view& text);

/// Takes so many numbers off `text`, as values of `type` in this machine's byte order. Throws Error, which
/// names `array`.
std::string takeNumbers(std::string_view& text, std::size_t count, ScalarType type, const std::string& array);

}  // namespace voxelscope
