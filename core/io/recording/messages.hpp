#pragma once

#include "core/io/camera_file.hpp"
#include "core/io/depth_image.hpp"
#include "core/io/image.hpp"
#include "core/io/readers.hpp"
#include "core/io/recording/message_reader.hpp"

// What each kind of message holds. These throw Error with the cause.
namespace voxelscope {

/// A PointCloud2, or Livox's own message.
RawCloud decodeCloud(const Message& message, const ReadOptions& options);

/// By the names that ROS's conventions, and the usual mapping programs, give to frames that stand still.
bool isFixedFrame(const std::string& frame);

/// These three take an Image or a CompressedImage.
bool holdsDepth(const Message& message);
Image decodePicture(const Message& message);
DepthImage decodeDepth(const Message& message);

/// With any binning and region of interest applied.
CameraCalibration decodeCameraInfo(const Message& message);

}  // namespace voxelscope
