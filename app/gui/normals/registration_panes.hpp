#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/normals/motion/registration.hpp"

#include <QWidget>

namespace voxelscope {

class Pane;
class ViewState;

/// A pair of clouds before and after it was registered, and the residuals.
class RegistrationPanes : public QWidget {
public:
  explicit RegistrationPanes(ViewState& view);

  /// It may be null.
  void setReport(const std::shared_ptr<const RegistrationReport>& report, bool isCurrent);
  bool busy() const { return m_drawing.busy(); }
  /// It must have a report.
  QImage figure(double scale) const;

private:
  void toggleMaximised(const Pane* chosen);

  ViewState& m_view;
  std::array<Pane*, 3> m_panes{};
  std::shared_ptr<const RegistrationReport> m_report;
  JobQueue m_drawing;
};

}  // namespace voxelscope
