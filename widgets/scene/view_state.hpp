#pragma once

#include "core/cloud/length_unit.hpp"
#include "core/display/annotation.hpp"
#include "core/display/orbit_camera.hpp"
#include "core/normals/display/choices.hpp"
#include "core/timing/repeat.hpp"

#include <QObject>
#include <QTimer>
#include <QVariantAnimation>

namespace voxelscope {

/// The one camera, the choices and the selection that several 3D panes share.
class ViewState : public QObject {
  Q_OBJECT
public:
  explicit ViewState(RedrawWatch& redraws);

  const OrbitCamera& camera() const { return m_camera; }
  const ViewOptions& options() const { return m_options; }
  const DisplayChoices& choices() const { return m_choices; }
  /// Null if nothing is selected.
  const Annotation* annotation() const { return m_annotation.get(); }
  RedrawWatch& redraws() const { return m_redraws; }
  /// Of the scene's lengths. It shows from the next redraw.
  LengthUnit unit() const { return m_unit; }
  void setUnit(std::optional<LengthUnit> unit) { m_unit = infoOf(unit).unit; }
  /// While true, panes draw a lighter version of their layer.
  bool moving() const { return m_rest.isActive() || m_flight.state() == QAbstractAnimation::Running; }

  void editCamera(const std::function<void(OrbitCamera&)>& edit);
  /// One step of a drag or a scroll.
  void moveCamera(const std::function<void(OrbitCamera&)>& edit);
  /// Any other move of the camera ends the flight.
  void flyTo(const CameraPose& pose);

  void setOptions(const ViewOptions& options);
  void setChoices(const DisplayChoices& choices);
  void setAnnotation(std::shared_ptr<const Annotation> annotation);

  template <class T>
  void setOption(T ViewOptions::*option, T value) {
    ViewOptions options = m_options;
    options.*option = value;
    if (options == m_options) return;
    setOptions(options);
    emit optionEdited();
  }

  template <class T>
  void choose(T DisplayChoices::*choice, std::type_identity_t<T> value) {
    DisplayChoices choices = m_choices;
    choices.*choice = std::move(value);
    setChoices(choices);
  }

signals:
  /// The same layers must be drawn again.
  void changed();
  void upAxisChanged();
  void optionsChanged();
  /// By the user, and not by a study.
  void optionEdited();
  void choicesChanged(const voxelscope::DisplayChoices& before);
  void annotationChanged();

private:
  RedrawWatch& m_redraws;
  OrbitCamera m_camera;
  LengthUnit m_unit = LengthUnit::Metre;
  ViewOptions m_options;
  DisplayChoices m_choices;
  std::shared_ptr<const Annotation> m_annotation;
  QTimer m_rest;
  QVariantAnimation m_flight;
  CameraPose m_takeOff;
  CameraPose m_landing;
};

}  // namespace voxelscope
