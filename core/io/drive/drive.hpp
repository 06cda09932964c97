#pragma once

#include "core/io/drive/kitti_layout.hpp"
#include "core/io/image.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {

class Recording;
class TransformTree;
struct Topic;

/// Whether this is a folder or a recording, and so may have many frames.
bool hasFrames(const std::string& path);

/// The frames of files, folders and recordings, end to end and numbered from 0. It holds their names, and
/// reads one when asked. Any thread may use it. Its errors name the input and the cause.
class Drive {
public:
  /// What one input gives.
  struct Part {
    std::string input;
    std::size_t firstFrame = 0;
    /// A frame each. It is empty for a recording.
    std::vector<std::string> files = {};
    std::optional<KittiDrive> kitti = {};
    std::shared_ptr<const Recording> recording = {};
    const Topic* topic = nullptr;
    std::shared_ptr<const TransformTree> transforms = {};
  };

  Drive(std::vector<std::string> inputs, ImportChoices import, FrameKind kind = FrameKind::Clouds,
        const Task& task = {});

  const std::vector<std::string>& inputs() const { return m_inputs; }
  const ImportChoices& import() const { return m_import; }
  std::size_t size() const { return m_size; }
  /// Those of the import's range. There is at least one.
  std::vector<std::size_t> chosenFrames() const;
  std::size_t firstChosen() const { return m_import.frames.first; }
  /// The first of them that has points, among the first hundred. A sensor that is starting up sends empty
  /// ones.
  std::size_t firstWithPoints(const Task& task = {}) const;
  /// Every file that it may read.
  std::vector<std::string> files() const;

  const Part& partOf(std::size_t frame) const;
  /// These two open the frame by themselves.
  const std::string& pathOf(std::size_t frame) const;
  ImportChoices importOf(std::size_t frame) const;
  /// As CloudSource::frameName() has it.
  std::string nameOf(std::size_t frame) const;

  /// These take their import from the drive, and not from the options.
  RawCloud read(std::size_t frame, ReadOptions options) const;
  CloudPtr cloud(std::size_t frame, ReadOptions options = {}) const;

private:
  std::vector<std::string> m_inputs;
  ImportChoices m_import;
  std::vector<Part> m_parts;
  std::size_t m_size = 0;
};

using DrivePtr = std::shared_ptr<const Drive>;

/// For one folder or recording, unless the import asks for the map of it. Otherwise null.
DrivePtr driveToPlay(const std::vector<std::string>& names, const ImportChoices& import,
                     FrameKind kind = FrameKind::Clouds, const Task& task = {});

/// The drive that a cloud is a frame of. Throws Error if it is none's.
DrivePtr driveOf(const Cloud& cloud, const Task& task = {});

/// The inputs, and all that opening them may read, so that no output replaces one. It throws nothing.
std::vector<std::string> filesBehind(const std::vector<std::string>& inputs, const ImportChoices& import,
                                     FrameKind kind = FrameKind::Clouds);

/// Reads "FIRST:LAST:STEP", of which any part may be left out. Throws UsageError.
FrameRange parseFrameRange(std::string_view text);
std::string frameRangeText(const FrameRange& range);

}  // namespace voxelscope
