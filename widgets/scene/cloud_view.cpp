#include "widgets/scene/cloud_view.hpp"

#include "widgets/scene/graphics.hpp"
#include "widgets/theme/theme.hpp"

#include <QMouseEvent>
#include <QOpenGLContext>
#include <QOpenGLFramebufferObject>
#include <QOpenGLFunctions>

namespace voxelscope {

CloudView::CloudView(ViewState& state) : m_state(state) {
  setFocusPolicy(Qt::StrongFocus);
  setMouseTracking(true);
  setUpdateBehavior(PartialUpdate);  // The last picture stays while the next is drawn.
  connect(&m_slices, &QTimer::timeout, this, &CloudView::drawSlice);
  connect(&m_retry, &QTimer::timeout, this, &CloudView::retry);
  connect(&state, &ViewState::changed, this, qOverload<>(&QWidget::update));
}

CloudView::~CloudView() {
  disconnect(m_contextEnding);
  releaseScene();
}

void CloudView::setLayer(LayerPtr layer) {
  m_layer = std::move(layer);
  m_sinceNewLayer = {};
  update();
}

void CloudView::initializeGL() {
  m_contextEnding = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, &CloudView::releaseScene);
}

void CloudView::releaseScene() {
  makeCurrent();
  m_scene.reset();
  m_slices.stop();
  m_shown = m_draft = {};
  doneCurrent();
}

bool CloudView::contextWorks() {
  makeCurrent();
  return isValid() && QOpenGLContext::currentContext() == context() &&
         context()->functions()->glGetString(GL_VERSION) != nullptr;
}

bool CloudView::readyToDraw() {
  if (!contextWorks() ||
      context()->functions()->glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    fail();
    return false;
  }
  if (!m_scene) m_scene = std::make_unique<VtkScene>(graphics().budget);
  return true;
}

void CloudView::fail() {
  m_slices.stop();
  if (failing()) return;
  // The whole window may be unable to show anything.
  qWarning("%s", kFailure);
  m_retry.start(500);
  emit failingChanged();
}

void CloudView::retry() {
  if (!isVisible()) return;
  // Only this makes Qt create the framebuffer and its texture again.
  QResizeEvent unchanged(size(), size());
  resizeEvent(&unchanged);
  if (!readyToDraw()) return;
  m_retry.stop();
  emit failingChanged();
  window()->update();
}

void CloudView::resizeEvent(QResizeEvent* event) {
  isValid() && !contextWorks() ? fail() : QOpenGLWidget::resizeEvent(event);
}

void CloudView::paintEvent(QPaintEvent* event) {
  if (isValid() && !contextWorks()) return fail();
  QOpenGLWidget::paintEvent(event);
  if (!isValid()) fail();
}

double CloudView::cost() const {
  constexpr double kMostAtOnce = 1.5;
  const double slices = m_layer && m_layer->whileMoving.size() > 0 ? graphics().budget.slicesOf(*m_layer) : 0;
  return slices > kMostAtOnce ? slices : 0;
}

CloudView::Shot CloudView::shotOf(QSize size, double scale) const {
  const QSize pixels = size * scale;
  const ViewOptions& options = m_state.options();
  return {m_layer,
          m_state.camera(),
          {pixels.width(), pixels.height(), static_cast<float>(options.pointSize * scale),
           options.eyeDome ? qRound(scale) : 0, false, opaque(theme().scene.rgb())}};
}

bool CloudView::refining() const {
  return isVisible() && drawable() && !failing() && cost() > 0 &&
         m_shown != shotOf(size(), devicePixelRatioF());
}

void CloudView::draw(const Shot& shot) {
  const RedrawWatch::Busy redraw(m_state.redraws());
  m_progress = Progress::None;
  const Stopwatch watch;
  m_scene->draw(shot.layer, shot.camera, shot.frame, static_cast<std::size_t>(m_movingSlices));
  context()->functions()->glFinish();  // So that the redraw is really over when timing resumes.
  if (!shot.frame.moving || !shot.layer || shot.layer->whileMoving.size() == 0) return;
  const DrawBudget& budget = graphics().budget;
  const std::size_t all =
      std::max<std::size_t>(1, shot.layer->whileMoving.size() / budget.pointsInMovingSlice);
  // One slow draw, as with an upload, changes little.
  m_movingSlices = std::clamp(m_movingSlices * std::clamp(budget.msWhileMoving / watch.ms(), 0.8, 1.15), 1.0,
                              static_cast<double>(all) + 0.5);
}

void CloudView::drawSlice() {
  // All panes' timers fire together, and the window must get its turn between their slices.
  static Stopwatch sinceAnySlice;
  if (sinceAnySlice.ms() < 1) return;
  const RedrawWatch::Busy redraw(m_state.redraws());
  m_slices.setInterval(0);
  if (!readyToDraw()) return;
  const bool whole =
      m_scene->drawSlice(m_draft.layer, m_draft.camera, m_draft.frame, m_progress != Progress::Started);
  context()->functions()->glFinish();
  doneCurrent();
  sinceAnySlice = {};
  m_progress = whole ? Progress::Whole : Progress::Started;
  if (!whole) return;
  m_slices.stop();
  update();
}

void CloudView::resizeGL(int /*width*/, int /*height*/) {
  m_shown = {};
}

void CloudView::paintGL() {
  if (!drawable() || !readyToDraw()) return;
  const Shot wanted = shotOf(size(), devicePixelRatioF());
  Shot thinned = wanted;
  thinned.frame.moving = true;
  m_slices.stop();
  if (m_state.moving() || cost() == 0) {
    m_draft = {};
    return draw(m_shown = m_state.moving() ? thinned : wanted);
  }
  if (m_shown == wanted) return;
  if (std::exchange(m_draft, wanted) != wanted) m_progress = Progress::None;
  if (m_progress == Progress::Whole) {
    m_shown = wanted;
    return m_scene->present(wanted.camera, wanted.frame);
  }
  const bool sameView = m_shown.layer && m_shown.camera == wanted.camera && m_shown.frame == wanted.frame;
  if (m_shown != thinned && !(sameView && cost() < graphics().budget.slicesWorthAWait))
    draw(m_shown = thinned);
  // While a slider moves, the next layer is on its way, and slices of this one would hold it up.
  constexpr double kPauseMs = 100;
  m_slices.start(m_shown == thinned ? qRound(std::max(0.0, kPauseMs - m_sinceNewLayer.ms())) : 0);
}

QImage CloudView::picture(QSize size, double scale) {
  if (!m_scene || !readyToDraw()) return {};
  QImage image;
  if (QOpenGLFramebufferObject target(size * scale); target.bind()) {
    draw(shotOf(size, scale));
    image = target.toImage();
  }
  doneCurrent();
  return image;
}

void CloudView::drag(QPointF by, bool pans) {
  m_state.moveCamera([&](OrbitCamera& camera) {
    if (pans) {
      camera.pan(by.x(), by.y(), viewport());
    } else {
      camera.orbit(by.x(), by.y());
    }
  });
}

void CloudView::mousePressEvent(QMouseEvent* event) {
  m_mouse.press(*event);
  emit pointed(std::nullopt);
}

void CloudView::mouseReleaseEvent(QMouseEvent*) {
  if (const auto at = m_mouse.release()) emit clicked({at->x(), at->y()});
}

void CloudView::leaveEvent(QEvent*) {
  emit pointed(std::nullopt);
}

void CloudView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton)
    return emit pointed(ScreenPoint{event->position().x(), event->position().y()});
  if (const auto from = m_mouse.move(*event))
    drag(event->position() - *from,
         event->buttons() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier));
}

void CloudView::mouseDoubleClickEvent(QMouseEvent* event) {
  m_mouse.pressAgain(*event);
  if (!m_layer || event->button() != Qt::LeftButton) return;
  for (const double pixels : {3.0, 12.0, 40.0}) {
    const auto point =
        m_state.camera().pick({m_layer->points.positions, m_layer->glyphs.positions},
                              {event->position().x(), event->position().y()}, pixels, viewport());
    if (point) return m_state.editCamera([&](OrbitCamera& camera) { camera.setPivot(*point); });
  }
}

void CloudView::wheelEvent(QWheelEvent* event) {
  const double factor = std::pow(1.2, event->angleDelta().y() / 120.0);
  m_state.moveCamera([&](OrbitCamera& camera) {
    camera.zoom(factor, {event->position().x(), event->position().y()}, viewport());
  });
}

void CloudView::keyPressEvent(QKeyEvent* event) {
  constexpr double kStep = 16;
  const bool pans = event->modifiers().testFlag(Qt::ShiftModifier);
  const auto zoom = [this](double factor) {
    m_state.moveCamera([&](OrbitCamera& camera) {
      camera.zoom(factor, {width() / 2.0, height() / 2.0}, viewport());
    });
  };
  switch (event->key()) {
    case Qt::Key_Left: return drag({-kStep, 0}, pans);
    case Qt::Key_Right: return drag({kStep, 0}, pans);
    case Qt::Key_Up: return drag({0, -kStep}, pans);
    case Qt::Key_Down: return drag({0, kStep}, pans);
    case Qt::Key_Plus:
    case Qt::Key_Equal: return zoom(1.2);
    case Qt::Key_Minus: return zoom(1 / 1.2);
    case Qt::Key_Return:
    case Qt::Key_Enter: return emit clicked({width() / 2.0, height() / 2.0});
    default: QOpenGLWidget::keyPressEvent(event);
  }
}

void CloudView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) update();
  QOpenGLWidget::changeEvent(event);
}

}  // namespace voxelscope
