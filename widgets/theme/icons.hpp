#pragma once

#include <QIcon>

namespace voxelscope {

/// A group of resources/icons.svg, drawn sharp at any scale and in whichever theme is current.
QIcon icon(const QString& name);

}  // namespace voxelscope
