#pragma once

#include <QColor>
#include <string>

namespace voxelscope {

/// A stage has one colour in every backend and chart. Transfers are grey, so that computing stands out.
QColor stageColour(const std::string& name);

/// For text on any of them.
inline constexpr QRgb kOnStageColour = 0x14161a;

}  // namespace voxelscope
