#pragma once

#include "core/cloud/input.hpp"
#include "core/io/drive/poses.hpp"

namespace voxelscope {

/// Why this cloud has no frame beside it; empty if it has.
std::string whyNoNeighbourFrame(const Cloud& cloud);

/// Reads the frame before an input's own, or for the first frame the one after. It keeps the drive, its poses
/// and the last two clouds, so that neither a new setting nor the next frame has to read anything again.
class NeighbourFrame {
public:
  /// Throws Error if the input is no frame of a drive, or that frame cannot be read.
  void follow(const Input& input, const Task& task = {});

  /// With the input's filter.
  const CloudPtr& cloud() const { return m_filtered; }
  std::size_t number() const { return m_number; }

  /// These throw Error if the drive has no poses.
  const DrivePoses& poses();
  Pose fromInput();

private:
  DrivePtr m_drive;
  std::optional<DrivePoses> m_poses;
  CloudPtr m_input;
  CloudPtr m_whole;
  CloudPtr m_filtered;
  std::size_t m_inputNumber = 0;
  std::size_t m_number = 0;
};

}  // namespace voxelscope
