#pragma once

#include "core/geometry/pose.hpp"
#include "core/io/recording/message_reader.hpp"

#include <map>

namespace voxelscope {

/// When a message was logged, which says where in the recording to look, and when its data was taken.
struct Moment {
  Nanoseconds logged = 0;
  Nanoseconds stamp = 0;
};

/// The frames of a recording's /tf and /tf_static. It reads only the messages around the moments that are
/// asked for. Any thread may use it. Its errors give the cause; the caller adds the name.
class TransformTree {
public:
  explicit TransformTree(RecordingPtr recording) : m_recording(std::move(recording)) {}

  /// Takes points of the frame `from` into the frame `to`. Throws Error if no transforms join them then.
  Pose between(const std::string& from, const std::string& to, Moment moment) const;

  /// The frame at the root of `frame`'s tree, if any transform on the way there is not static. The first
  /// answer for a frame stands.
  std::optional<std::string> fixedFrameOf(const std::string& frame, Moment moment) const;

private:
  struct Link {
    std::string child;
    std::string parent;
    Moment moment;
    Pose toParent;
  };
  /// By the child's name.
  using Links = std::map<std::string, std::vector<Link>>;
  /// A frame and its ancestors, each with the pose that takes the first one's points into it.
  using Chain = std::vector<std::pair<std::string, Pose>>;

  static std::vector<Link> decode(const Message& message);
  static std::optional<Pose> poseAt(std::vector<Link> links, Moment moment, bool lastTry);
  const std::map<std::string, Link>& staticLinks() const;
  Links linksAround(Nanoseconds logged, Nanoseconds reach) const;
  Chain chainOf(const std::string& frame, const Links& links, Moment moment, bool lastTry) const;

  RecordingPtr m_recording;
  mutable std::mutex m_mutex;
  mutable std::optional<std::map<std::string, Link>> m_static;
  mutable std::map<std::string, std::optional<std::string>> m_fixedFrames;
  /// Messages near the last moment, by their topic and number.
  mutable std::map<std::pair<const Topic*, std::size_t>, std::vector<Link>> m_recent;
};

}  // namespace voxelscope
