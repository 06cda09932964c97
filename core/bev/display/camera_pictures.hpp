#pragma once

#include "core/bev/boxes.hpp"
#include "core/bev/rig.hpp"
#include "core/display/annotation.hpp"
#include "core/display/colour_scale.hpp"

namespace voxelscope {

/// A place in an image, as shares of its width and height from the top left corner.
struct ImagePlace {
  std::size_t camera;
  double across;
  double down;
};

/// A part of an image, in the same shares.
struct ImagePatch {
  std::size_t camera;
  float left, top, right, bottom;
};

struct CameraPicture {
  struct Dot {
    float across;
    float down;
    Colour colour;
  };

  /// In the rig.
  std::size_t index;
  Camera camera;
  /// The sweep's points, the nearest first.
  std::vector<Dot> dots = {};
  /// See boxesInImage().
  std::vector<Stroke> boxes = {};
};

struct CameraPictures {
  /// As a panorama.
  std::vector<CameraPicture> cameras;
  /// Of the dots, if there are any.
  std::optional<ColourScale> scale = {};
  std::string scaleTitle = {};
};

using CameraPicturesPtr = std::shared_ptr<const CameraPictures>;

/// Nothing if the camera does not see the point.
std::optional<ImagePlace> placeOf(const Projector::Projection& seen, const Optics& optics,
                                  std::size_t camera);

enum class DotColours { None, Depth, Intensity };

/// A sweep with no intensity is coloured by depth.
CameraPicturesPtr drawCameras(const Rig& rig, DotColours dots, const std::vector<BoxSet>& boxes = {},
                              const Task& task = {});

}  // namespace voxelscope
