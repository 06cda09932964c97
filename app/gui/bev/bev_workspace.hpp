#pragma once

#include "app/gui/bev/bev_pointer.hpp"
#include "app/gui/shell/workspace.hpp"

namespace voxelscope {

class BevPanes;

/// Cameras and LiDAR as bird's-eye feature maps.
class BevWorkspace : public Workspace {
public:
  BevWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~BevWorkspace() override;

  void open(const std::vector<std::string>& names) override { m_state.open(names); }
  void run() override { m_state.run(); }
  void benchmark() override { m_state.benchmark(); }
  void cancel() override { m_state.cancel(); }
  void fit() override;

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool busy() const override;
  bool loading() const override { return m_state.loading(); }
  std::string inputName() const override;
  std::string summary() const override;
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::vector<TitledTable> tables() const override;
  std::string command() const override;
  Figures figures() const override;

  const BevState& state() const { return m_state; }
  const BevChoices& choices() const { return m_display.choices(); }
  const BevProbePtr& probe() const { return m_pointer.probe(); }

private:
  void restore(const BevStudyView& saved);
  void showState();

  BevState m_state;
  BevDisplay m_display;
  BevPictures m_pictures;
  BevPointer m_pointer;
  BevPanes* m_panes;
};

}  // namespace voxelscope
