#include "widgets/scene/vtk_host.hpp"

#include <vtkCallbackCommand.h>
#include <vtkGenericOpenGLRenderWindow.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkOpenGLQuadHelper.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkOpenGLVertexBufferObject.h>
#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>
#if __has_include(<vtk_glad.h>)  // From VTK 9.4.
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#include <optional>

namespace voxelscope {
namespace {

// VTK's own eye-dome pass has no strength setting and darkens every slope, so that colours no longer match
// their legend. Inverse depth is linear across a plane on screen; shading by its second difference leaves
// planes alone.
constexpr const char* kPresentShader = R"(//VTK::System::Dec
//VTK::Output::Dec
in vec2 texCoord;
uniform sampler2D colours;
uniform sampler2D depths;
uniform float nearOverFar;
uniform float focalPixels;
uniform int reach;

float nearness(ivec2 pixel) {
  return mix(1.0, nearOverFar, texelFetch(depths, clamp(pixel, ivec2(0), textureSize(depths, 0) - 1), 0).r);
}

// How far this pixel lies behind the line between two neighbours, in pixel widths, with a little of the slope.
float hollow(ivec2 pixel, ivec2 step, float own) {
  float a = nearness(pixel + step * reach) - own;
  float b = nearness(pixel - step * reach) - own;
  return max(0.0, a + b + 0.1 * abs(a - b)) / own * focalPixels / float(reach);
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  vec3 colour = texture(colours, texCoord).rgb;
  if (reach > 0) {
    float own = nearness(pixel);
    float behind = hollow(pixel, ivec2(1, 0), own) + hollow(pixel, ivec2(0, 1), own);
    colour *= 1.0 - 0.68 * behind / (behind + 16.0);
  }
  gl_FragData[0] = vec4(colour, 1.0);
})";

class HostedWindow final : public vtkGenericOpenGLRenderWindow {
public:
  static HostedWindow* New() { VTK_STANDARD_NEW_BODY(HostedWindow); }

  void OpenGLInitContext() override {
#ifdef GLEW_OK
    // Under Wayland, GLEW loads OpenGL and then fails on GLX, which is not needed. VTK would give up on both.
    if (!Initialized && glewInit() != GLEW_OK && GLEW_VERSION_3_2) Initialized = GlewInitValid = true;
#endif
    vtkGenericOpenGLRenderWindow::OpenGLInitContext();
  }
};

}  // namespace

struct VtkHost::Window {
  vtkNew<HostedWindow> vtk;
  std::optional<vtkOpenGLQuadHelper> quad;

  template <class Work>
  void withOwnState(const Work& work) {
    vtkOpenGLState* state = vtk->GetState();
    state->Reset();  // VTK caches OpenGL's state, which the context's owner has changed since.
    state->Push();
    work(*state);
    state->Pop();
  }

  void present(const EyeDome& eyeDome) {
    if (!quad) quad.emplace(vtk, nullptr, kPresentShader, "");
    vtkShaderProgram* program = quad->Program;
    if (program == nullptr || vtk->GetShaderCache()->ReadyShaderProgram(program) == nullptr)
      return vtk->BlitDisplayFramebuffer();
    vtkTextureObject* colours = vtk->GetRenderFramebuffer()->GetColorAttachmentAsTextureObject(0);
    vtkTextureObject* depths = vtk->GetRenderFramebuffer()->GetDepthAttachmentAsTextureObject();
    colours->Activate();
    depths->Activate();
    program->SetUniformi("colours", colours->GetTextureUnit());
    program->SetUniformi("depths", depths->GetTextureUnit());
    program->SetUniformf("nearOverFar", static_cast<float>(eyeDome.nearClip / eyeDome.farClip));
    program->SetUniformf("focalPixels", static_cast<float>(eyeDome.focalPixels));
    program->SetUniformi("reach", eyeDome.reach);
    quad->Render();
    colours->Deactivate();
    depths->Deactivate();
  }
};

VtkHost::VtkHost() : m_window(std::make_unique<Window>()) {
  // VTK would centre coordinates on their bounds, and one far outlier would then cost all the others their
  // precision.
  vtkOpenGLVertexBufferObject::GlobalCoordShiftAndScaleEnabledOff();
  vtkGenericOpenGLRenderWindow* window = m_window->vtk;
  const vtkNew<vtkCallbackCommand> isCurrent;
  isCurrent->SetCallback(
      [](vtkObject*, unsigned long, void*, void* answer) { *static_cast<bool*>(answer) = true; });
  window->AddObserver(vtkCommand::WindowIsCurrentEvent, isCurrent);
  window->SetMultiSamples(0);
  window->SetFrameBlitModeToNoBlit();
  window->SetOwnContext(0);
  window->SetReadyForRendering(true);
  window->OpenGLInitContext();
}

VtkHost::~VtkHost() {
  m_window->quad.reset();
  m_window->vtk->Finalize();
  m_window->vtk->SetReadyForRendering(false);
}

vtkRenderWindow& VtkHost::window() {
  return *m_window->vtk;
}

void VtkHost::render(int width, int height) {
  m_window->withOwnState([&](vtkOpenGLState& state) {
    m_window->vtk->SetSize(width, height);
    state.vtkglEnable(GL_DEPTH_TEST);  // VTK does so only when it erases.
    state.vtkglDepthFunc(GL_LEQUAL);
    m_window->vtk->Render();
  });
}

void VtkHost::present(int width, int height, const EyeDome& eyeDome) {
  m_window->withOwnState([&](vtkOpenGLState& state) {
    for (const GLenum feature : {GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_BLEND}) state.vtkglDisable(feature);
    state.vtkglViewport(0, 0, width, height);
    m_window->present(eyeDome);
  });
}

void VtkHost::draw(int width, int height, const EyeDome& eyeDome) {
  render(width, height);
  present(width, height, eyeDome);
}

}  // namespace voxelscope
