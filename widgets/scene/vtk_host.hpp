#pragma once

#include <memory>

class vtkRenderWindow;

namespace voxelscope {

/// What eye-dome lighting needs to turn depths into pixels.
struct EyeDome {
  double nearClip;
  double farClip;
  /// The focal length, in pixels.
  double focalPixels;
  /// How far away, in whole pixels, a pixel's neighbours are; 0 turns the lighting off.
  int reach;
};

/// A VTK render window inside an OpenGL context that something else owns. Every call, destruction included,
/// needs that context to be current.
class VtkHost {
public:
  VtkHost();
  ~VtkHost();

  vtkRenderWindow& window();
  /// Renders at this size in device pixels, and copies the picture into the framebuffer that is bound.
  void draw(int width, int height, const EyeDome& eyeDome);
  /// Its two halves: into VTK's own framebuffer, and from there.
  void render(int width, int height);
  void present(int width, int height, const EyeDome& eyeDome);

private:
  struct Window;
  std::unique_ptr<Window> m_window;
};

}  // namespace voxelscope
