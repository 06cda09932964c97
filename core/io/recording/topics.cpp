#include "core/io/recording/topics.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

bool hasPoints(const Topic& topic) {
  return topic.kind == TopicKind::Cloud || topic.kind == TopicKind::LivoxCloud;
}

bool hasImages(const Topic& topic) {
  return topic.kind == TopicKind::Image || topic.kind == TopicKind::CompressedImage;
}

bool hasDepth(const Topic& topic, const Recording& recording) {
  bool depth = false;
  // A topic whose first image is damaged passes for pictures, and reading those gives the reason.
  return hasImages(topic) && refusalOf([&] { depth = holdsDepth(recording.read(topic, 0)); }).empty() &&
         depth;
}

std::string namesOf(const std::vector<const Topic*>& topics, const char* noun) {
  constexpr std::size_t kMostNamed = 12;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(kMostNamed, topics.size()); ++i)
    names.push_back(fmt::format("{} ({})", printable(topics[i]->name.substr(0, 200)),
                                formatCount(topics[i]->messages, noun)));
  if (topics.size() > kMostNamed) names.push_back(formatCount(topics.size() - kMostNamed) + " more");
  return listed(names, "and");
}

std::string_view withoutSlash(std::string_view name) {
  return name.substr(name.starts_with('/') ? 1 : 0);
}

const Topic& namedTopic(FrameKind kind, const Recording& recording, const std::string& name) {
  const char* frames = kind == FrameKind::Clouds ? "point clouds" : "images";
  const Topic* found = nullptr;
  for (const Topic& topic : recording.topics()) {
    if (withoutSlash(topic.name) != withoutSlash(name)) continue;
    found = &topic;
    if (topic.messages > 0 && (hasImages(topic) || (kind == FrameKind::Clouds && hasPoints(topic))))
      return topic;
  }
  const std::vector<const Topic*> others = topicsWith(kind, recording);
  const std::string cause = found == nullptr
                                ? "it has no topic " + inQuotes(name)
                                : fmt::format("its topic {} has {} of the type {}", inQuotes(name),
                                              formatCount(found->messages, "message"), inQuotes(found->type));
  throw Error(others.empty() ? fmt::format("{}, and no topic has {}", cause, frames)
                             : fmt::format("{}; its {} are in {}", cause, frames, namesOf(others, "frame")));
}

std::size_t frameOf(const Topic& topic, const ImportChoices& import) {
  const std::size_t frame = import.frame.value_or(0);
  if (frame >= topic.messages)
    throw Error(fmt::format("it has no frame {}: those of {} run from 0 to {}", frame, inQuotes(topic.name),
                            topic.messages - 1));
  return frame;
}

RawCloud depthAsCloud(const Recording& recording, const Topic& topic, const Message& message,
                      const ReadOptions& options) {
  const DepthImage depth = decodeDepth(message);
  const Topic* info = cameraInfoFor(topic, recording);
  if (options.import.intrinsics.empty() && info == nullptr)
    throw Error("its depth images " + inQuotes(topic.name) +
                " have no camera_info beside them; give --intrinsics");
  const CameraModel camera =
      options.import.intrinsics.empty()
          ? decodeCameraInfo(recording.read(*info, recording.nearestTo(*info, message.logged)))
                .modelOf(isRectified(topic))
          : openIntrinsics(options.import.intrinsics);
  // ROS fixes the scale of each encoding.
  ReadOptions scaled = options;
  if (scaled.import.depthScale == 0) scaled.import.depthScale = depth.usualScale();
  return cloudOfDepth(depth, camera, scaled);
}

}  // namespace

std::vector<const Topic*> topicsWith(FrameKind kind, const Recording& recording) {
  std::vector<const Topic*> topics;
  for (const Topic& topic : recording.topics()) {
    if (topic.messages == 0) continue;
    const bool suits =
        kind == FrameKind::Pictures
            ? hasImages(topic) && !hasDepth(topic, recording)
            : hasPoints(topic) || (cameraInfoFor(topic, recording) != nullptr && hasDepth(topic, recording));
    if (suits) topics.push_back(&topic);
  }
  std::stable_partition(topics.begin(), topics.end(), [](const Topic* topic) { return hasPoints(*topic); });
  return topics;
}

const Topic& chooseTopic(FrameKind kind, const Recording& recording, const std::string& name) {
  if (!name.empty()) return namedTopic(kind, recording, name);
  std::vector<const Topic*> all;
  std::vector<const Topic*> suited;
  for (const Topic& topic : recording.topics()) {
    all.push_back(&topic);
    if (kind == FrameKind::Clouds && hasPoints(topic) && topic.messages > 0) suited.push_back(&topic);
  }
  if (suited.empty()) suited = topicsWith(kind, recording);
  if (suited.size() == 1) return *suited[0];
  const char* frames = kind == FrameKind::Clouds ? "point clouds" : "images";
  if (suited.size() > 1)
    throw AmbiguousInput(
        fmt::format("it has {} topics of {}: {}", suited.size(), frames, namesOf(suited, "frame")),
        "choose one with --topic");
  std::string cause = fmt::format("it has no topic of {}", frames);
  if (kind == FrameKind::Clouds) cause += " (PointCloud2, Livox's CustomMsg, or depth with its camera_info)";
  if (!all.empty()) cause += "; it has " + namesOf(all, "message");
  for (const std::string& warning : recording.warnings()) cause += "; " + warning;
  throw Error(cause);
}

const Topic* cameraInfoFor(const Topic& images, const Recording& recording) {
  if (!hasImages(images)) return nullptr;
  // It stands beside the images, and a transport adds one more part to their name.
  std::string_view folder = images.name;
  for (int up = images.kind == TopicKind::CompressedImage ? 2 : 1; up > 0; --up) {
    folder = folder.substr(0, folder.find('/') == std::string_view::npos ? 0 : folder.rfind('/'));
    const std::string wanted = std::string(folder) + "/camera_info";
    for (const Topic& topic : recording.topics()) {
      if (topic.kind == TopicKind::CameraInfo && topic.messages > 0 &&
          withoutSlash(topic.name) == withoutSlash(wanted))
        return &topic;
    }
  }
  return nullptr;
}

bool isRectified(const Topic& images) {
  const std::string& name = images.name;
  return name.find("_rect") != std::string::npos || name.find("/rect") != std::string::npos;
}

RawCloud readRecordedCloud(const Recording& recording, const ReadOptions& options) {
  const Topic& topic = chooseTopic(FrameKind::Clouds, recording, options.import.topic);
  const std::size_t frame = frameOf(topic, options.import);
  const Message message = recording.read(topic, frame);
  RawCloud cloud =
      hasPoints(topic) ? decodeCloud(message, options) : depthAsCloud(recording, topic, message, options);
  std::string& format = cloud.sources.front().format;
  format = fmt::format("{}, {}, frame {}; {}", recording.format(), printable(topic.name), frame, format);
  cloud.warnings.insert(cloud.warnings.begin(), recording.warnings().begin(), recording.warnings().end());
  return cloud;
}

Image readRecordedPicture(const Recording& recording, const ImportChoices& import) {
  const Topic& topic = chooseTopic(FrameKind::Pictures, recording, import.topic);
  Image image = decodePicture(recording.read(topic, frameOf(topic, import)));
  std::vector<std::string> notes = recording.warnings();
  if (!image.note.empty()) notes.push_back(image.note);
  image.note = joined(notes, "; ");
  return image;
}

}  // namespace voxelscope
