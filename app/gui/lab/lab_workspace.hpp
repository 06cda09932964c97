#pragma once

#include "app/gui/lab/lab_panes.hpp"
#include "app/gui/shell/workspace.hpp"

namespace voxelscope {

/// A course in writing kernels: an editor, the simulator's findings and counts, and times on a GPU.
class LabWorkspace : public Workspace {
public:
  LabWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~LabWorkspace() override;

  void open(const std::vector<std::string>& names) override;
  void run() override;
  void benchmark() override;
  void cancel() override { m_state.cancel(); }
  void fit() override { m_panes->fit(); }
  void turnPage(int step) override;

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool busy() const override { return jobs().busy(); }
  bool hasScene() const override { return false; }
  bool runsUsersCode() const override { return true; }
  bool hasUnsavedWork() const override;
  FrameKind frameKind() const override { return FrameKind::Pictures; }
  std::string inputName() const override;
  std::string summary() const override;
  QStringList hints() const override;

  std::vector<std::string> filesInUse() const override;
  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::string command() const override { return commandFor(m_state.currentReport()); }

  const LabState& state() const { return m_state; }

protected:
  void changeEvent(QEvent* event) override;

private:
  void fitSidebar();

  const Machine& m_machine;
  /// Asking whether work would be lost saves it first.
  mutable LabState m_state;
  LabPanes* m_panes;
};

}  // namespace voxelscope
