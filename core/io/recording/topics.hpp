#pragma once

#include "core/io/recording/messages.hpp"

// Which of a recording's topics give frames, and those frames. Errors give the cause; the caller adds the
// name.
namespace voxelscope {

/// The topics that have such frames. Depth images count as clouds, and come after the others.
std::vector<const Topic*> topicsWith(FrameKind kind, const Recording& recording);

/// The named topic, or with no name the only one that suits. Throws AmbiguousInput if there are several.
const Topic& chooseTopic(FrameKind kind, const Recording& recording, const std::string& name);

/// The CameraInfo topic of a topic of images, by ROS's convention for their names. Null if there is none.
const Topic* cameraInfoFor(const Topic& images, const Recording& recording);

/// By the same convention, whether the images have had their lens's distortion taken out.
bool isRectified(const Topic& images);

/// The topic and the frame are those of the options' import, and by default the only topic's first.
RawCloud readRecordedCloud(const Recording& recording, const ReadOptions& options);
Image readRecordedPicture(const Recording& recording, const ImportChoices& import);

}  // namespace voxelscope
