#pragma once

#include "core/sparse/site.hpp"

#include <QWidget>

namespace voxelscope {

/// A kernel's taps as a grid for each z, with x to the right and y up, and those that fired lit.
class TapDiagram : public QWidget {
public:
  TapDiagram();

  void setTaps(Vec3i kernel, std::vector<int> fired);
  const std::vector<int>& fired() const { return m_fired; }

protected:
  void paintEvent(QPaintEvent* event) override;

private:
  Vec3i m_kernel{3, 3, 3};
  std::vector<int> m_fired;
};

}  // namespace voxelscope
