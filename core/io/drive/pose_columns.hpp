#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

// What the headings of a table of poses stand for. They are in lower case.
namespace voxelscope {

/// Of x, y, z, qx, qy, qz and qw.
using PoseColumns = std::array<std::size_t, 7>;

/// By name, as TUM, EuRoC and rostopic head them, or else in TUM's order where a row has 7 or 8 numbers.
/// Nothing for any other table. Throws Error if the headings leave a doubt.
std::optional<PoseColumns> poseColumnsOf(const std::vector<std::string>& header, std::size_t width);

std::optional<std::size_t> timeColumnOf(const std::vector<std::string>& header);

}  // namespace voxelscope
