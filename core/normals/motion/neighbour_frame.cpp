#include "core/normals/motion/neighbour_frame.hpp"

namespace voxelscope {

std::string whyNoNeighbourFrame(const Cloud& cloud) {
  const bool hasOne = cloud.sources.size() == 1 && cloud.sources[0].place.value_or(FramePlace()).frames > 1;
  return hasOne ? "" : "the input is no frame of a folder or a recording that has several";
}

void NeighbourFrame::follow(const Input& input, const Task& task) {
  const CloudPtr& own = input.unfiltered();
  if (const std::string reason = whyNoNeighbourFrame(*own); !reason.empty()) throw Declined(reason);
  const CloudSource& source = own->sources[0];
  const FramePlace& place = source.place.value();
  ImportChoices import = source.import;
  import.frame.reset();
  if (!m_drive || m_drive->inputs() != place.inputs || m_drive->import() != import ||
      m_drive->size() != place.frames) {
    *this = {};
    m_drive = driveOf(*own, task);
  }
  if (own != m_input) {
    const std::size_t number = place.frame > 0 ? place.frame - 1 : 1;
    m_whole = m_input && m_inputNumber == number ? m_input : m_drive->cloud(number, {.task = task});
    std::tie(m_input, m_inputNumber, m_number) = std::tuple(own, place.frame, number);
  }
  m_filtered = input.filter.empty() ? m_whole : filterCloud(*m_whole, input.filter);
}

const DrivePoses& NeighbourFrame::poses() {
  return m_poses ? *m_poses : m_poses.emplace(requirePoses(*m_drive));
}

Pose NeighbourFrame::fromInput() {
  return poses().between(m_inputNumber, m_number);
}

}  // namespace voxelscope
