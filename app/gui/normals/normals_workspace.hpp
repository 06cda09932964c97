#pragma once

#include "app/gui/normals/normals_session.hpp"

#include <QWidget>

namespace voxelscope {

class Banner;
class NormalsPanes;
class ViewState;

/// Lays out the sidebar, panes and results, and shows errors and warnings above them.
class NormalsWorkspace : public QWidget {
public:
  NormalsWorkspace(NormalsSession& session, ViewState& view);

  /// Empty clears it.
  void showError(const QString& message);
  QString error() const;
  bool drawing() const;

private:
  void showWarnings(const NormalsSession& session);

  Banner* m_error;
  Banner* m_warnings;
  NormalsPanes* m_panes;
};

}  // namespace voxelscope
