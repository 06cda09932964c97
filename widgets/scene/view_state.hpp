#pragma once

#include "core/bench/repeat.hpp"
#include "core/display/orbit_camera.hpp"

#include <QObject>
#include <QTimer>

namespace voxelscope {

struct ViewOptions {
  int pointSize = 2;
  bool eyeDome = true;
  bool axes = true;
  bool scaleBar = true;
};

/// The one camera, and the options, that several 3D panes share.
class ViewState : public QObject {
  Q_OBJECT
public:
  explicit ViewState(RedrawWatch& redraws) : m_redraws(redraws) {
    m_rest.setSingleShot(true);
    m_rest.setInterval(180);
    connect(&m_rest, &QTimer::timeout, this, &ViewState::changed);
  }

  const OrbitCamera& camera() const { return m_camera; }
  const ViewOptions& options() const { return m_options; }
  RedrawWatch& redraws() const { return m_redraws; }
  /// While true, panes draw a lighter version of their layer.
  bool moving() const { return m_rest.isActive(); }

  void editCamera(const std::function<void(OrbitCamera&)>& edit) {
    const UpAxis before = m_camera.upAxis();
    edit(m_camera);
    if (m_camera.upAxis() != before) emit upAxisChanged();
    emit changed();
  }

  /// One step of a drag or a scroll.
  void moveCamera(const std::function<void(OrbitCamera&)>& edit) {
    m_rest.start();
    editCamera(edit);
  }

  template <class T>
  void setOption(T ViewOptions::*option, T value) {
    m_options.*option = value;
    emit changed();
  }

signals:
  void changed();
  void upAxisChanged();

private:
  RedrawWatch& m_redraws;
  OrbitCamera m_camera;
  ViewOptions m_options;
  QTimer m_rest;
};

}  // namespace voxelscope
