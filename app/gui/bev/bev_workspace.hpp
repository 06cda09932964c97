#pragma once

#include "app/gui/bev/bev_pointer.hpp"
#include "app/gui/shell/state_workspace.hpp"
#include "core/bev/report/page.hpp"

namespace voxelscope {

class BevPanes;

/// Cameras and LiDAR as bird's-eye feature maps.
class BevWorkspace : public StateWorkspace<BevState> {
public:
  BevWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~BevWorkspace() override;

  void fit() override;

  bool busy() const override { return StateWorkspace::busy() || m_pointer.jobs().busy(); }
  std::string inputName() const override;
  std::string summary() const override;
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  Figures figures() const override;
  std::function<Page()> page() const override { return pageWithFrames(); }

  const BevChoices& choices() const { return m_display.choices(); }
  const BevProbePtr& probe() const { return m_pointer.probe(); }

private:
  std::vector<std::string> namesOf(const BevReport& report) const override;
  std::vector<std::string> filesOf(const BevReport& report) const override;
  std::vector<std::string> historyCells(const BevReport& report) const override;
  bool drawing() const override { return m_pictures.busy(); }
  bool isThrowaway() const override;
  void offerRemedy(const BevReport& report) override;
  void restore(const BevStudyView& saved);

  BevDisplay m_display;
  BevPictures m_pictures;
  BevPointer m_pointer;
  BevPanes* m_panes;
};

}  // namespace voxelscope
