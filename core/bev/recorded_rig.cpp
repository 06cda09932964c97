#include "core/bev/recorded_rig.hpp"

#include "core/base/text.hpp"
#include "core/io/recording/topics.hpp"
#include "core/io/recording/transforms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace voxelscope {
namespace {

struct Stamped {
  Message message;
  MessageHeader header;

  Stamped(const Recording& recording, const Topic& topic, std::size_t number)
      : message(recording.read(topic, number)), header(headerOf(message)) {}

  Moment moment() const { return {message.logged, header.stamp}; }
};

Stamped sweepAt(const Drive& drive, std::size_t frame) {
  const Drive::Part& part = drive.partOf(frame);
  return {*part.recording, *part.topic, frame - part.firstFrame};
}

/// Stamps say when data was taken, but two sensors may each have a clock of their own.
bool shareAClock(const Stamped& a, const Stamped& b) {
  constexpr Nanoseconds kMostLatency = 2'000'000'000;
  return std::abs((a.header.stamp - b.header.stamp) - (a.message.logged - b.message.logged)) < kMostLatency;
}

Nanoseconds offsetOf(const Stamped& image, const Stamped& sweep) {
  return shareAClock(image, sweep) ? image.header.stamp - sweep.header.stamp
                                   : image.message.logged - sweep.message.logged;
}

/// The index knows only when messages were logged. From there, the stamps lead to the nearest.
Stamped nearestImage(const Recording& recording, const Topic& topic, const Stamped& sweep) {
  std::size_t number = recording.nearestTo(topic, sweep.message.logged);
  Stamped best(recording, topic, number);
  const bool backwards = offsetOf(best, sweep) > 0;
  while (backwards ? number-- > 0 : ++number < topic.messages) {
    Stamped next(recording, topic, number);
    if (std::abs(offsetOf(next, sweep)) >= std::abs(offsetOf(best, sweep))) break;
    best = std::move(next);
  }
  return best;
}

void takeImage(Camera& camera, const Stamped& image, const Stamped& sweep, Rig& rig) {
  constexpr double kMostUsualOffsetMs = 150;
  const double offsetMs = static_cast<double>(offsetOf(image, sweep)) / 1e6;
  camera.image = std::make_shared<const Image>(decodePicture(image.message));
  camera.offsetMs = offsetMs;
  if (std::abs(offsetMs) > kMostUsualOffsetMs)
    rig.warnings.push_back(fmt::format("The nearest image of {} is {} from the sweep.", camera.name,
                                       formatDuration(std::abs(offsetMs))));
}

Pose cameraToLidar(const TransformTree& transforms, const std::string& cameraFrame, const Stamped& image,
                   const Stamped& sweep) {
  const Pose mounted = transforms.between(cameraFrame, sweep.header.frame, sweep.moment());
  if (image.header.stamp == sweep.header.stamp || !shareAClock(image, sweep)) return mounted;
  const std::optional<std::string> fixed = transforms.fixedFrameOf(sweep.header.frame, sweep.moment());
  try {
    return fixed ? transforms.between(*fixed, sweep.header.frame, sweep.moment())
                       .after(transforms.between(cameraFrame, *fixed, image.moment()))
                 : mounted;
  } catch (const Error&) {
    return mounted;  // The vehicle's own poses often start a little after its sensors do.
  }
}

}  // namespace

void addRecordedCameras(Rig& rig, const Drive& drive, std::size_t frame) {
  const Drive::Part& part = drive.partOf(frame);
  const Recording& recording = *part.recording;
  const Stamped sweep = sweepAt(drive, frame);
  // One camera often has several topics: rectified and raw, in colour and in grey, compressed and not.
  std::vector<const Topic*> topics = topicsWith(FrameKind::Pictures, recording);
  std::ranges::stable_sort(topics, {}, [](const Topic* topic) {
    return std::tuple(topic->name.find("color") == std::string::npos, topic->kind != TopicKind::Image);
  });
  std::set<const Topic*> taken;
  for (const Topic* topic : topics) {
    const Topic* info = cameraInfoFor(*topic, recording);
    if (info == nullptr || taken.contains(info) || rig.cameras.size() == kMostCameras) continue;
    const std::string failure = refusalOf([&] {
      const Stamped image = nearestImage(recording, *topic, sweep);
      const Stamped facts(recording, *info, recording.nearestTo(*info, image.message.logged));
      const CameraModel model = decodeCameraInfo(facts.message).modelOf(isRectified(*topic));
      const std::string& cameraFrame = facts.header.frame.empty() ? image.header.frame : facts.header.frame;
      const Pose pose =
          cameraToLidar(*part.transforms, cameraFrame, image, sweep).after({.translation = model.offset});
      Camera camera{printable(topic->name), {model.width, model.height, model.lens, pose}};
      takeImage(camera, image, sweep, rig);
      rig.cameras.push_back(std::move(camera));
      taken.insert(info);
    });
    if (!failure.empty())
      rig.warnings.push_back(
          fmt::format("{}: {} is no camera of the rig: {}.", rig.name, printable(topic->name), failure));
  }
  std::ranges::sort(rig.cameras, {}, &Camera::name);
}

void addRecordedImages(Rig& rig, const Drive& drive, std::size_t frame) {
  const Recording& recording = *drive.partOf(frame).recording;
  for (const Topic* topic : topicsWith(FrameKind::Pictures, recording)) {
    const auto camera = std::ranges::find(rig.cameras, printable(topic->name), &Camera::name);
    if (camera == rig.cameras.end() || !camera->imagePath.empty()) continue;
    camera->imageFailure = refusalOf([&] {
      const Stamped sweep = sweepAt(drive, frame);
      takeImage(*camera, nearestImage(recording, *topic, sweep), sweep, rig);
    });
  }
}

}  // namespace voxelscope
