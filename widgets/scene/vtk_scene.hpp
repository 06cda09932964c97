#pragma once

#include "core/display/layer.hpp"
#include "core/display/orbit_camera.hpp"

namespace voxelscope {

struct FrameSettings {
  int width;
  int height;
  float pointSize;
  /// In pixels; 0 for no eye-dome lighting.
  int eyeDomeReach;
  bool moving;
  Colour background;

  friend bool operator==(const FrameSettings&, const FrameSettings&) = default;
};

/// Draws a layer with VTK. Every call, construction and destruction included, needs the same OpenGL context
/// current.
class VtkScene {
public:
  explicit VtkScene(const DrawBudget& budget = {});
  ~VtkScene();

  /// Into the framebuffer that is bound. `layer` may be null. A moving frame has at most `movingSlices` of
  /// the layer's stand-in.
  void draw(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame,
            std::size_t movingSlices = SIZE_MAX);

  /// Adds the next slice of a layer to a picture that is kept off screen, and returns whether that is whole.
  /// `first` starts it afresh, as is needed after a draw().
  bool drawSlice(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame, bool first);
  /// That picture, into the framebuffer that is bound.
  void present(const OrbitCamera& camera, const FrameSettings& frame);

private:
  struct Parts;
  std::unique_ptr<Parts> m_parts;
};

}  // namespace voxelscope
