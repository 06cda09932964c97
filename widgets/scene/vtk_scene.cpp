#include "widgets/scene/vtk_scene.hpp"

#include "widgets/scene/vtk_host.hpp"

#include <vtkActor.h>
#include <vtkArrowSource.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkCubeSource.h>
#include <vtkCuller.h>
#include <vtkCullerCollection.h>
#include <vtkFloatArray.h>
#include <vtkGlyph3DMapper.h>
#include <vtkImageData.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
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
#include <vtkTypeInt32Array.h>
#include <vtkUnsignedCharArray.h>

#include <deque>
#include <span>

namespace voxelscope {
namespace {

constexpr const char* kDirections = "directions";
constexpr const char* kSizes = "sizes";

/// VTK only reads these arrays, so it can borrow the layer's memory.
template <class Array, class T>
vtkSmartPointer<Array> borrow(std::span<const T> values) {
  using Value = typename Array::ValueType;
  constexpr std::size_t kValueBytes = sizeof(Value);
  constexpr int kComponents = sizeof(T) / kValueBytes;
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(kComponents);
  array->SetArray(const_cast<Value*>(reinterpret_cast<const Value*>(values.data())),
                  static_cast<vtkIdType>(values.size()) * kComponents, 1);
  return array;
}

struct Slice {
  const Marks& marks;
  std::size_t begin;
  std::size_t end;

  template <class T>
  std::span<const T> of(const Buffer<T>& values) const {
    return std::span(values).subspan(begin, end - begin);
  }
};

vtkSmartPointer<vtkPolyData> dataOf(const Slice& slice) {
  const vtkNew<vtkPoints> points;
  points->SetData(borrow<vtkFloatArray>(slice.of(slice.marks.positions)));
  auto data = vtkSmartPointer<vtkPolyData>::New();
  data->SetPoints(points);
  data->GetPointData()->SetScalars(borrow<vtkUnsignedCharArray>(slice.of(slice.marks.colours)));
  const auto add = [&](const char* name, const auto& values) {
    if (values.empty()) return;
    const auto array = borrow<vtkFloatArray>(slice.of(values));
    array->SetName(name);
    data->GetPointData()->AddArray(array);
  };
  add(kDirections, slice.marks.directions);
  add(kSizes, slice.marks.sizes);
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
  disc->SetRadius(0.86 * stretch.x);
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

/// One set of marks on screen, with an actor for each slice. They stay from layer to layer, since a new
/// mapper would build its shaders again.
template <class Mapper>
class Drawn {
public:
  using Style = std::function<void(Mapper&, vtkProperty&)>;

  void set(const Marks& marks, std::size_t inSlice, vtkRenderer& renderer, const Style& style) {
    m_used = (marks.size() + inSlice - 1) / inSlice;
    while (m_parts.size() > std::max<std::size_t>(m_used, 1)) {
      renderer.RemoveActor(m_parts.back().actor);
      m_parts.pop_back();
    }
    while (m_parts.size() < m_used) {
      const auto& [mapper, actor] = m_parts.emplace_back();
      mapper->SetColorModeToDirectScalars();
      actor->SetMapper(mapper);
      actor->ForceOpaqueOn();
      renderer.AddActor(actor);
    }
    for (std::size_t i = 0; i < m_parts.size(); ++i) {
      const Slice slice{marks, i * inSlice, std::min(marks.size(), (i + 1) * inSlice)};
      m_parts[i].mapper->SetInputDataObject(m_used > 0 ? dataOf(slice) : vtkSmartPointer<vtkPolyData>::New());
      style(*m_parts[i].mapper, *m_parts[i].actor->GetProperty());
    }
  }

  void listActors(std::vector<vtkActor*>& actors) const {
    for (std::size_t i = 0; i < m_used; ++i) actors.push_back(m_parts[i].actor);
  }

private:
  struct Part {
    vtkNew<Mapper> mapper;
    vtkNew<vtkActor> actor;
  };

  std::deque<Part> m_parts;
  std::size_t m_used = 0;
};

void stylePoints(vtkPointGaussianMapper& mapper, vtkProperty& look) {
  mapper.SetScaleFactor(0);  // Plain points, with no cell array.
  mapper.EmissiveOff();
  look.SetAmbient(0.6);
  look.SetDiffuse(0.4);
  look.LightingOff();
}

Drawn<vtkGlyph3DMapper>::Style glyphStyle(const Marks& marks,
                                          const vtkSmartPointer<vtkPolyDataAlgorithm>& shape, double size,
                                          bool cubes) {
  shape->Update();
  return [&marks, shape, size, cubes](vtkGlyph3DMapper& mapper, vtkProperty& look) {
    mapper.SetSourceData(shape->GetOutput());
    mapper.SetOrient(!marks.directions.empty());
    mapper.SetOrientationArray(kDirections);
    mapper.SetScaleArray(kSizes);
    mapper.SetScaleMode(marks.sizes.empty() ? vtkGlyph3DMapper::NO_DATA_SCALING
                                            : vtkGlyph3DMapper::SCALE_BY_MAGNITUDE);
    mapper.SetScaleFactor(size);
    // Cubes of one colour are told apart by their shading alone.
    look.SetAmbient(cubes ? 0.35 : 0.6);
    look.SetDiffuse(cubes ? 0.75 : 0.4);
  };
}

Viewport viewportOf(const FrameSettings& frame) {
  return {static_cast<double>(frame.width), static_cast<double>(frame.height)};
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

  vtkActor* actor() const { return m_actor; }

  void set(const std::optional<Carpet>& carpet) {
    m_actor->SetVisibility(carpet.has_value());
    if (!carpet) return;
    const vtkNew<vtkImageData> image;
    image->SetDimensions(carpet->raster->columns, carpet->raster->rows, 1);
    image->GetPointData()->SetScalars(borrow<vtkUnsignedCharArray, Colour>(carpet->raster->pixels));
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

class DrawnSurface {
public:
  void addTo(vtkRenderer& renderer) {
    m_actor->SetMapper(m_mapper);
    m_actor->GetProperty()->SetColor(0.42, 0.44, 0.48);
    m_actor->GetProperty()->SetAmbient(0.25);
    m_actor->VisibilityOff();
    renderer.AddActor(m_actor);
  }

  vtkActor* actor() const { return m_actor; }

  void set(const Surface& surface) {
    m_actor->SetVisibility(!surface.faces.empty());
    const vtkNew<vtkPolyData> data;
    if (!surface.faces.empty()) {
      const vtkNew<vtkPoints> points;
      points->SetData(borrow<vtkFloatArray, Vec3f>(surface.vertices));
      const vtkNew<vtkCellArray> faces;
      faces->SetData(3,
                     borrow<vtkTypeInt32Array>(std::span(surface.faces[0].data(), 3 * surface.faces.size())));
      data->SetPoints(points);
      data->SetPolys(faces);
    }
    m_mapper->SetInputData(data);
  }

private:
  vtkNew<vtkPolyDataMapper> m_mapper;
  vtkNew<vtkActor> m_actor;
};

/// Lets only some actors into a frame. Hiding the others would count as a change to them, after which VTK
/// builds their vertex buffers again.
class ActorFilter final : public vtkCuller {
public:
  static ActorFilter* New() { VTK_STANDARD_NEW_BODY(ActorFilter); }

  double Cull(vtkRenderer*, vtkProp** props, int& count, int&) override {
    const auto refused = [this](const vtkProp* prop) { return std::ranges::count(admitted, prop) == 0; };
    count = static_cast<int>(std::remove_if(props, props + count, refused) - props);
    return count;
  }

  std::vector<const vtkProp*> admitted;
};

}  // namespace

struct VtkScene::Parts {
  LayerPtr layer;
  VtkHost host;
  vtkNew<vtkRenderer> renderer;
  vtkNew<ActorFilter> filter;
  Drawn<vtkPointGaussianMapper> points;
  Drawn<vtkPointGaussianMapper> whileMoving;
  Drawn<vtkGlyph3DMapper> glyphs;
  Drawn<vtkGlyph3DMapper> arrows;
  DrawnCarpet carpet;
  DrawnSurface surface;
  DrawBudget budget;
  /// The actors of the whole layer, and of its thinned stand-in.
  std::vector<vtkActor*> slices;
  std::vector<vtkActor*> thinned;
  std::size_t nextSlice = 0;

  void setLayer(const LayerPtr& next) {
    if (next == layer) return;
    const Layer nothing;
    const Layer& shown = next ? *next : nothing;
    points.set(shown.points, budget.pointsInSlice, *renderer, stylePoints);
    whileMoving.set(shown.whileMoving, budget.pointsInMovingSlice, *renderer, stylePoints);
    glyphs.set(shown.glyphs, budget.glyphsInSlice, *renderer,
               glyphStyle(shown.glyphs, shapeOf(shown.glyph, shown.stretch), shown.voxel,
                          shown.glyph == Glyph::Cubes));
    arrows.set(shown.arrows, budget.glyphsInSlice / kGlyphsInArrow, *renderer,
               glyphStyle(shown.arrows, arrowShape(), 4 * shown.voxel, false));
    carpet.set(shown.carpet);
    surface.set(shown.surface);
    slices.clear();
    thinned.clear();
    points.listActors(slices);
    glyphs.listActors(slices);
    arrows.listActors(slices);
    whileMoving.listActors(thinned);
    layer = next;
  }

  void render(std::span<vtkActor* const> actors, float pointSize, const OrbitCamera& camera,
              const FrameSettings& frame, bool erase) {
    for (vtkActor* actor : actors) actor->GetProperty()->SetPointSize(pointSize);
    filter->admitted.assign(actors.begin(), actors.end());
    filter->admitted.push_back(carpet.actor());
    if (erase) filter->admitted.push_back(surface.actor());
    aim(camera, viewportOf(frame));
    renderer->SetBackground(frame.background.r / 255.0, frame.background.g / 255.0,
                            frame.background.b / 255.0);
    renderer->SetErase(erase ? 1 : 0);
    host.render(frame.width, frame.height);
  }

  void aim(const OrbitCamera& orbit, Viewport viewport) const {
    vtkCamera* camera = renderer->GetActiveCamera();
    camera->SetPosition(orbit.eye().x, orbit.eye().y, orbit.eye().z);
    camera->SetFocalPoint(orbit.pivot().x, orbit.pivot().y, orbit.pivot().z);
    camera->SetViewUp(orbit.up().x, orbit.up().y, orbit.up().z);
    camera->SetViewAngle(OrbitCamera::verticalDegrees(viewport));
    camera->SetParallelProjection(orbit.orthographic() ? 1 : 0);
    camera->SetParallelScale(viewport.height / 2 * orbit.metresPerPixel(viewport));
    camera->SetClippingRange(orbit.nearClip(), orbit.farClip());
  }
};

VtkScene::VtkScene(const DrawBudget& budget) : m_parts(std::make_unique<Parts>()) {
  m_parts->budget = budget;
  Parts& parts = *m_parts;
  parts.host.window().AddRenderer(parts.renderer);
  parts.renderer->GetCullers()
      ->RemoveAllItems();  // VTK's own goes by bounds, which an outlier makes useless.
  parts.renderer->AddCuller(parts.filter);
  parts.carpet.addTo(*parts.renderer);
  parts.surface.addTo(*parts.renderer);
}

VtkScene::~VtkScene() = default;

void VtkScene::draw(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame,
                    std::size_t movingSlices) {
  Parts& parts = *m_parts;
  parts.setLayer(layer);
  const auto standIn = std::span(parts.thinned).first(std::min(movingSlices, parts.thinned.size()));
  const bool light = frame.moving && !parts.thinned.empty();
  parts.render(light ? standIn : std::span(parts.slices), frame.pointSize + (light ? 1.0F : 0.0F), camera,
               frame, true);
  present(camera, frame);
}

bool VtkScene::drawSlice(const LayerPtr& layer, const OrbitCamera& camera, const FrameSettings& frame,
                         bool first) {
  Parts& parts = *m_parts;
  parts.setLayer(layer);
  if (first) parts.nextSlice = 0;
  const std::size_t count = parts.nextSlice < parts.slices.size() ? 1 : 0;
  parts.render(std::span(parts.slices).subspan(parts.nextSlice, count), frame.pointSize, camera, frame,
               first);
  parts.nextSlice += count;
  return parts.nextSlice == parts.slices.size();
}

void VtkScene::present(const OrbitCamera& camera, const FrameSettings& frame) {
  const Viewport viewport = viewportOf(frame);
  // Without perspective, depth itself is linear across a plane. It is passed off as inverse depth from 1 to
  // 1/2.
  const double depthInPixels = (camera.farClip() - camera.nearClip()) / camera.metresPerPixel(viewport);
  m_parts->host.present(frame.width, frame.height,
                        camera.orthographic()
                            ? EyeDome{1, 2, 1.5 * depthInPixels, frame.eyeDomeReach}
                            : EyeDome{camera.nearClip(), camera.farClip(), OrbitCamera::focalPixels(viewport),
                                      frame.eyeDomeReach});
}

}  // namespace voxelscope
