#include "app/gui/bev/bev_display.hpp"

namespace voxelscope {

void BevDisplay::edit(const std::function<void(BevChoices&)>& change) {
  const BevChoices before = m_choices;
  change(m_choices);
  if (m_choices != before) emit changed(before);
}

}  // namespace voxelscope
