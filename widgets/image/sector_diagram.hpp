#pragma once

#include "core/display/warp_access.hpp"

#include <QWidget>

namespace voxelscope {

/// A row for each load and store of a warp, with a box for each sector that it touches and the bytes that it
/// asked for filled in.
class SectorDiagram : public QWidget {
public:
  SectorDiagram();
  void setAccesses(std::vector<WarpAccess> accesses);

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  std::vector<WarpAccess> m_accesses;
};

}  // namespace voxelscope
