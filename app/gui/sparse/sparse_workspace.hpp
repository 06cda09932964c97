#pragma once

#include "app/gui/shell/state_workspace.hpp"
#include "app/gui/sparse/sparse_pictures.hpp"
#include "core/sparse/report/page.hpp"

namespace voxelscope {

class SparsePanes;

/// A sparse convolutional net on a scan's voxels, layer by layer.
class SparseWorkspace : public StateWorkspace<SparseState> {
public:
  SparseWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~SparseWorkspace() override;

  void fit() override;

  std::string inputName() const override { return m_state.report() ? m_state.report()->input->name() : ""; }
  std::string summary() const override;
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  Figures figures() const override;
  std::function<Page()> page() const override { return pageWithFrames(); }

  const SparseChoices& choices() const { return m_display.choices(); }
  const SiteProbePtr& probe() const { return m_pictures.probe(); }

private:
  std::vector<std::string> namesOf(const SparseReport& report) const override;
  std::vector<std::string> filesOf(const SparseReport& report) const override;
  std::vector<std::string> historyCells(const SparseReport& report) const override;
  bool drawing() const override { return m_pictures.busy(); }
  bool isThrowaway() const override;
  void restore(const SparseStudy& study);

  SparseDisplay m_display;
  SparsePictures m_pictures;
  SparsePanes* m_panes;
  /// The last that was opened.
  std::string m_netFile;
};

}  // namespace voxelscope
