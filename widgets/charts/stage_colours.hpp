#pragma once

#include <QColor>
#include <string>
#include <vector>

namespace voxelscope {

/// A stage has one colour in every backend and chart. Transfers are grey, so that computing stands out.
QColor stageColour(const std::string& name);

struct StageKey {
  QColor colour;
  QString text;
};

/// One entry for each colour, since backends have their own names for a like stage.
std::vector<StageKey> keyToStages(const std::vector<std::string>& names);

/// For text on any of them.
inline constexpr QRgb kOnStageColour = 0x14161a;

}  // namespace voxelscope
