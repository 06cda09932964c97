#pragma once

#include "app/gui/shell/workspace.hpp"
#include "app/gui/sparse/sparse_pictures.hpp"

namespace voxelscope {

class SparsePanes;

/// A sparse convolutional net on a scan's voxels, layer by layer.
class SparseWorkspace : public Workspace {
public:
  SparseWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~SparseWorkspace() override;

  void open(const std::vector<std::string>& names) override { m_state.open(names); }
  void run() override { m_state.run(); }
  void benchmark() override;
  void cancel() override { m_state.cancel(); }
  void fit() override;

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool busy() const override { return m_state.jobs().busy() || m_pictures.busy(); }
  bool loading() const override { return m_state.loading(); }
  std::string inputName() const override { return m_state.report() ? m_state.report()->input->name() : ""; }
  std::string summary() const override;
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::vector<TitledTable> tables() const override;
  std::string command() const override;
  Figures figures() const override;

  const SparseState& state() const { return m_state; }
  const SparseChoices& choices() const { return m_display.choices(); }
  const SiteProbePtr& probe() const { return m_pictures.probe(); }

private:
  void restore(const SparseStudy& study);
  void showState();

  SparseState m_state;
  SparseDisplay m_display;
  SparsePictures m_pictures;
  SparsePanes* m_panes;
};

}  // namespace voxelscope
