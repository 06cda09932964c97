#include "widgets/scene/graphics.hpp"

#include <QCoreApplication>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>

namespace voxelscope {
namespace {

Graphics probeGraphics() {
  QOpenGLContext context;
  QOffscreenSurface surface;
  surface.create();
  if (!context.create() || !context.makeCurrent(&surface) || context.format().version() < qMakePair(3, 2)) {
    return {"3D views need OpenGL 3.2. Update the graphics driver, or install Mesa (libgl1-mesa-dri).",
            {},
            DrawBudget::forSoftware()};
  }
  const QString renderer = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
  const QString version = reinterpret_cast<const char*>(context.functions()->glGetString(GL_VERSION));
  context.doneCurrent();
  const bool software =
      renderer.contains("llvmpipe") || renderer.contains("softpipe") || renderer.contains("SwiftShader");
  return {{}, renderer, software ? DrawBudget::forSoftware() : DrawBudget(), version, software};
}

}  // namespace

void prepareGraphics() {
  QSurfaceFormat format;
  format.setRenderableType(QSurfaceFormat::OpenGL);
  format.setVersion(3, 2);
  format.setProfile(QSurfaceFormat::CoreProfile);
  format.setDepthBufferSize(24);
  format.setSamples(0);  // VTK draws into its own framebuffer, which cannot be copied to a multisampled one.
  QSurfaceFormat::setDefaultFormat(format);
  QCoreApplication::setAttribute(Qt::AA_ShareOpenGLContexts);
}

void drawWithoutWaitingForTheScreen() {
  QSurfaceFormat format = QSurfaceFormat::defaultFormat();
  format.setSwapInterval(0);
  QSurfaceFormat::setDefaultFormat(format);
}

const Graphics& graphics() {
  static const Graphics found = probeGraphics();
  return found;
}

const char* vtkVersion() {
  return VOXELSCOPE_VTK;
}

}  // namespace voxelscope
