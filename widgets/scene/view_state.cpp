#include "widgets/scene/view_state.hpp"

#include "core/normals/display/choices.hpp"

namespace voxelscope {

ViewState::ViewState(RedrawWatch& redraws) : m_redraws(redraws) {
  m_rest.setSingleShot(true);
  m_rest.setInterval(180);
  connect(&m_rest, &QTimer::timeout, this, &ViewState::changed);

  m_flight.setStartValue(0.0);
  m_flight.setEndValue(1.0);
  m_flight.setDuration(420);
  m_flight.setEasingCurve(QEasingCurve::InOutQuad);
  connect(&m_flight, &QVariantAnimation::valueChanged, this, [this](const QVariant& share) {
    m_camera.setPose(m_takeOff.towards(m_landing, share.toDouble()));
    emit changed();
  });
  connect(&m_flight, &QVariantAnimation::finished, this, &ViewState::changed);
}

void ViewState::editCamera(const std::function<void(OrbitCamera&)>& edit) {
  m_flight.stop();
  const UpAxis before = m_camera.upAxis();
  edit(m_camera);
  if (m_camera.upAxis() != before) emit upAxisChanged();
  emit changed();
}

void ViewState::moveCamera(const std::function<void(OrbitCamera&)>& edit) {
  m_rest.start();
  editCamera(edit);
}

void ViewState::flyTo(const CameraPose& pose) {
  m_flight.stop();
  m_takeOff = m_camera.pose();
  m_landing = pose;
  m_flight.start();
}

void ViewState::setOptions(const ViewOptions& options) {
  m_options = options;
  emit optionsChanged();
  emit changed();
}

void ViewState::setChoices(const DisplayChoices& choices) {
  const DisplayChoices before = std::exchange(m_choices, choices);
  if (before.orthographic != choices.orthographic)
    editCamera([&](OrbitCamera& camera) { camera.setOrthographic(choices.orthographic); });
  if (before != m_choices) emit choicesChanged(before);
}

void ViewState::setAnnotation(std::shared_ptr<const Annotation> annotation) {
  m_annotation = std::move(annotation);
  emit annotationChanged();
}

}  // namespace voxelscope
