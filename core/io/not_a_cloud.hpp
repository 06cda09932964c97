#pragma once

#include <string>
#include <vector>

// Poses and calibrations are tables of numbers too, and would pass for a few points. These throw Error with
// what the file looks like.

namespace voxelscope {

/// Recognises a calibration by the labels at the start of its lines.
void refuseLabelledCalibration(std::string_view text);

/// Recognises poses by their header: a position, a rotation, and at most a time and a number besides.
void refuseNamedPoses(const std::vector<std::string>& header);

/// Recognises poses and matrices by the first values of each column. A column of text has no values.
void refusePosesAndMatrices(const std::vector<std::vector<double>>& columns);

}  // namespace voxelscope
