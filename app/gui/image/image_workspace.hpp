#pragma once

#include "app/gui/image/image_panes.hpp"
#include "app/gui/shell/workspace.hpp"

namespace voxelscope {

/// Colour conversions, from a thread's bytes to a batch's streams.
class ImageWorkspace : public Workspace {
public:
  ImageWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~ImageWorkspace() override;

  void open(const std::vector<std::string>& names) override { m_state.open(names); }
  void run() override { m_state.run(); }
  void benchmark() override;
  void cancel() override { m_state.cancel(); }
  void fit() override { m_display.choose(&ImageChoices::viewport, {}); }

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool busy() const override { return m_state.jobs().busy() || m_panes->busy(); }
  bool loading() const override { return m_state.loading(); }
  bool hasScene() const override { return false; }
  std::string inputName() const override;
  std::string summary() const override { return m_state.report() ? imageSummary(*m_state.report()) : ""; }
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::vector<TitledTable> tables() const override;
  std::string command() const override;
  Figures figures() const override;

  const ImageState& state() const { return m_state; }
  const ImageChoices& choices() const { return m_display.choices(); }

private:
  void followRequest();
  void showState();

  ImageState m_state;
  ImageDisplay m_display;
  ImagePanes* m_panes;
  /// Side A's, when it was last looked at.
  std::optional<ImageKernel> m_kernel;
};

}  // namespace voxelscope
