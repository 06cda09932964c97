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
};

/// Draws a layer with VTK. Every call, construction and destruction included, needs the same OpenGL context
/// current.
class VtkScene {
public:
  VtkScene();
  ~VtkScene();

  /// Into the framebuffer that is bound. `layer` may be null.
  void draw(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame);

private:
  struct Parts;
  std::unique_ptr<Parts> m_parts;
};

}  // namespace voxelscope
