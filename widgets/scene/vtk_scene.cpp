#include "widgets/scene/vtk_scene.hpp"

#include "widgets/scene/vtk_host.hpp"

#include <vtkActor.h>
#include <vtkArrowSource.h>
#include <vtkCamera.h>
#include <vtkCubeSource.h>
#include <vtkCullerCollection.h>
#include <vtkFloatArray.h>
#include <vtkGlyph3DMapper.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkPlaneSource.h>
#include <vtkPointData.h>
#include <vtkPointGaussianMapper.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRegularPolygonSource.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkTexture.h>
#include <vtkUnsignedCharArray.h>

namespace voxelscope {
namespace {

constexpr const char* kDirections = "directions";
constexpr const char* kSizes = "sizes";

/// VTK only reads these arrays, so it can borrow the layer's memory.
template <class Array, class T>
vtkSmartPointer<Array> borrow(const Buffer<T>& values) {
  using Value = typename Array::ValueType;
  constexpr std::size_t kValueBytes = sizeof(Value);
  constexpr int kComponents = sizeof(T) / kValueBytes;
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(kComponents);
  array->SetArray(const_cast<Value*>(reinterpret_cast<const Value*>(values.data())),
                  static_cast<vtkIdType>(values.size()) * kComponents, 1);
  return array;
}

vtkSmartPointer<vtkPolyData> dataOf(const Marks& marks) {
  const vtkNew<vtkPoints> points;
  points->SetData(borrow<vtkFloatArray>(marks.positions));
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->GetPointData()->SetScalars(borrow<vtkUnsignedCharArray>(marks.colours));
  const auto add = [&](const char* name, const auto& values) {
    if (values.empty()) return;
    const auto array = borrow<vtkFloatArray>(values);
    array->SetName(name);
    data->GetPointData()->AddArray(array);
  };
  add(kDirections, marks.directions);
  add(kSizes, marks.sizes);
  return data;
}

/// Shapes are a voxel in size and point along x, which VTK turns onto each direction.
vtkSmartPointer<vtkPolyDataAlgorithm> shapeOf(Glyph glyph, Vec3f stretch) {
  if (glyph == Glyph::Cubes) {
    auto cube = vtkSmartPointer<vtkCubeSource>::New();
    const Vec3d half = stretch.as<double>() * 0.46;
    cube->SetBounds(-half.x, half.x, -half.y, half.y, -half.z, half.z);
    return cube;
  }
  auto disc = vtkSmartPointer<vtkRegularPolygonSource>::New();
  disc->SetNumberOfSides(8);
  disc->SetNormal(1, 0, 0);
  disc->SetRadius(0.86);
  disc->GeneratePolylineOff();
  return disc;
}

vtkSmartPointer<vtkPolyDataAlgorithm> arrowShape() {
  auto arrow = vtkSmartPointer<vtkArrowSource>::New();
  arrow->SetShaftResolution(3);
  arrow->SetTipResolution(5);
  arrow->SetShaftRadius(0.04);
  arrow->SetTipRadius(0.12);
  return arrow;
}

/// One set of marks on screen. Mappers stay, since a new one would compile its shaders again.
template <class Mapper>
struct Drawn {
  vtkNew<Mapper> mapper;
  vtkNew<vtkActor> actor;
  bool filled = false;

  void addTo(vtkRenderer& renderer) {
    mapper->SetColorModeToDirectScalars();
    actor->SetMapper(mapper);
    actor->ForceOpaqueOn();
    actor->GetProperty()->SetAmbient(0.6);
    actor->GetProperty()->SetDiffuse(0.4);
    renderer.AddActor(actor);
  }

  void set(const Marks& marks) {
    filled = marks.size() > 0;
    mapper->SetInputDataObject(filled ? dataOf(marks) : vtkSmartPointer<vtkPolyData>::New());
  }

  void show(bool visible, float pointSize) {
    actor->SetVisibility(visible && filled);
    actor->GetProperty()->SetPointSize(pointSize);
  }
};

void setGlyphs(Drawn<vtkGlyph3DMapper>& drawn, const Marks& marks, vtkPolyDataAlgorithm* shape, double size) {
  drawn.set(marks);
  shape->Update();
  drawn.mapper->SetSourceData(shape->GetOutput());
  drawn.mapper->SetOrient(!marks.directions.empty());
  drawn.mapper->SetOrientationArray(kDirections);
  drawn.mapper->SetScaleArray(kSizes);
  drawn.mapper->SetScaleMode(marks.sizes.empty() ? vtkGlyph3DMapper::NO_DATA_SCALING
                                                 : vtkGlyph3DMapper::SCALE_BY_MAGNITUDE);
  drawn.mapper->SetScaleFactor(size);
}

class DrawnCarpet {
public:
  void addTo(vtkRenderer& renderer) {
    m_mapper->SetInputConnection(m_plane->GetOutputPort());
    m_texture->SetColorModeToDirectScalars();
    m_texture->RepeatOff();
    m_actor->SetMapper(m_mapper);
    m_actor->SetTexture(m_texture);
    m_actor->ForceOpaqueOn();  // The shader still discards what is wholly transparent.
    m_actor->GetProperty()->LightingOff();
    m_actor->GetProperty()->SetColor(0.6, 0.6, 0.6);  // Dimmed, so that the points above it stand out.
    m_actor->VisibilityOff();
    renderer.AddActor(m_actor);
  }

  void set(const std::optional<Carpet>& carpet) {
    m_actor->SetVisibility(carpet.has_value());
    if (!carpet) return;
    const vtkNew<vtkImageData> image;
    image->SetDimensions(carpet->raster->columns, carpet->raster->rows, 1);
    image->GetPointData()->SetScalars(borrow<vtkUnsignedCharArray>(carpet->raster->pixels));
    m_texture->SetInputData(image);
    m_raster = carpet->raster;
    // The source is a unit square around the origin.
    m_actor->SetScale(carpet->alongX, carpet->alongY, 1);
    m_actor->SetPosition(carpet->corner.x + carpet->alongX / 2, carpet->corner.y + carpet->alongY / 2,
                         carpet->corner.z);
  }

private:
  std::shared_ptr<const Raster> m_raster;
  vtkNew<vtkPlaneSource> m_plane;
  vtkNew<vtkPolyDataMapper> m_mapper;
  vtkNew<vtkTexture> m_texture;
  vtkNew<vtkActor> m_actor;
};

}  // namespace

struct VtkScene::Parts {
  LayerPtr layer;
  VtkHost host;
  vtkNew<vtkRenderer> renderer;
  Drawn<vtkPointGaussianMapper> points;
  Drawn<vtkPointGaussianMapper> whileMoving;
  Drawn<vtkGlyph3DMapper> glyphs;
  Drawn<vtkGlyph3DMapper> arrows;
  DrawnCarpet carpet;

  void setLayer(LayerPtr next) {
    const Layer nothing;
    const Layer& shown = next ? *next : nothing;
    points.set(shown.points);
    whileMoving.set(shown.whileMoving);
    setGlyphs(glyphs, shown.glyphs, shapeOf(shown.glyph, shown.stretch), shown.voxel);
    // Cubes of one colour are told apart by their shading alone.
    const bool cubes = shown.glyph == Glyph::Cubes;
    glyphs.actor->GetProperty()->SetAmbient(cubes ? 0.35 : 0.6);
    glyphs.actor->GetProperty()->SetDiffuse(cubes ? 0.75 : 0.4);
    setGlyphs(arrows, shown.arrows, arrowShape(), 4 * shown.voxel);
    carpet.set(shown.carpet);
    layer = std::move(next);
  }

  void aim(const OrbitCamera& orbit, Viewport viewport) const {
    vtkCamera* camera = renderer->GetActiveCamera();
    camera->SetPosition(orbit.eye().x, orbit.eye().y, orbit.eye().z);
    camera->SetFocalPoint(orbit.pivot().x, orbit.pivot().y, orbit.pivot().z);
    camera->SetViewUp(orbit.up().x, orbit.up().y, orbit.up().z);
    camera->SetViewAngle(OrbitCamera::verticalDegrees(viewport));
    camera->SetClippingRange(orbit.nearClip(), orbit.farClip());
  }
};

VtkScene::VtkScene() : m_parts(std::make_unique<Parts>()) {
  Parts& parts = *m_parts;
  parts.host.window().AddRenderer(parts.renderer);
  parts.renderer->GetCullers()->RemoveAllItems();  // Culling goes by bounds, which an outlier makes useless.
  for (auto* plain : {&parts.points, &parts.whileMoving}) {
    plain->addTo(*parts.renderer);
    plain->mapper->SetScaleFactor(0);  // Plain points, with no cell array.
    plain->mapper->EmissiveOff();
    plain->actor->GetProperty()->LightingOff();
  }
  parts.glyphs.addTo(*parts.renderer);
  parts.arrows.addTo(*parts.renderer);
  parts.carpet.addTo(*parts.renderer);
}

VtkScene::~VtkScene() = default;

void VtkScene::draw(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame) {
  Parts& parts = *m_parts;
  if (layer != parts.layer) parts.setLayer(layer);
  const bool light = frame.moving && parts.whileMoving.filled;
  parts.whileMoving.show(light, frame.pointSize + 1);
  parts.points.show(!light, frame.pointSize);
  parts.glyphs.show(!light, frame.pointSize);
  parts.arrows.show(!light, frame.pointSize);
  const Viewport viewport{static_cast<double>(frame.width), static_cast<double>(frame.height)};
  parts.aim(camera, viewport);
  parts.renderer->SetBackground(frame.background.r / 255.0, frame.background.g / 255.0,
                                frame.background.b / 255.0);
  parts.host.draw(
      frame.width, frame.height,
      {camera.nearClip(), camera.farClip(), OrbitCamera::focalPixels(viewport), frame.eyeDomeReach});
}

}  // namespace voxelscope
