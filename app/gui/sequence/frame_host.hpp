#pragma once

#include "core/base/task.hpp"
#include "core/report/sequence.hpp"

namespace voxelscope {

/// What the timeline needs of a workspace's state.
class FrameHost {
public:
  /// Puts a frame that has been read in place of the input, and keeps the settings and the view. While
  /// `playing`, each side is called once, and the frame is shown when both have answered.
  using Show = std::function<void(bool playing)>;
  /// It runs on another thread, and uses nothing of the state's.
  using Read = std::function<Show(const Drive& drive, std::size_t frame, const Task& task)>;

  /// What the report on show says of its frame.
  struct Note {
    /// Whatever the figures depend on, but for the frame.
    std::string conditions;
    FrameValues values;
    std::array<double, 2> totalMs;
    std::array<std::string, 2> labels;
  };

  virtual ~FrameHost() = default;
  virtual FrameKind frameKind() const { return FrameKind::Clouds; }
  virtual Read frameReader() = 0;
  /// As Drive::nameOf() has it.
  virtual std::string frameName() const = 0;
  /// Nothing until side A has answered.
  virtual std::optional<Note> frameNote() const = 0;
};

}  // namespace voxelscope
