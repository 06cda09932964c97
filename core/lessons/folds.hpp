#pragma once

#include <set>
#include <string>

namespace voxelscope {

/// A link's address is this and the fold's number.
inline constexpr std::string_view kFoldScheme = "fold:";

/// Turns each `<details><summary>Question</summary> answer </details>` into a link. The answer follows it if
/// the fold's number, from 0, is among `open`.
std::string withFoldsAsLinks(std::string_view markdown, const std::set<int>& open);

/// A fold in that form.
std::string foldOf(const std::string& summary, const std::string& markdown);

}  // namespace voxelscope
