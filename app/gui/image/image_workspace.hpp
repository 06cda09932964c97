#pragma once

#include "app/gui/image/image_panes.hpp"
#include "app/gui/shell/state_workspace.hpp"
#include "core/image/report/page.hpp"

namespace voxelscope {

/// Colour conversions, from a thread's bytes to a batch's streams.
class ImageWorkspace : public StateWorkspace<ImageState> {
public:
  ImageWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~ImageWorkspace() override;

  void fit() override { m_display.choose(&ImageChoices::viewport, {}); }

  bool hasScene() const override { return false; }
  std::string inputName() const override;
  std::string summary() const override { return m_state.report() ? imageSummary(*m_state.report()) : ""; }
  QStringList hints() const override;

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  Figures figures() const override;
  std::function<Page()> page() const override { return pageWithFrames(); }

  const ImageChoices& choices() const { return m_display.choices(); }

private:
  std::vector<std::string> namesOf(const ImageReport& report) const override;
  std::vector<std::string> filesOf(const ImageReport& report) const override;
  std::vector<std::string> historyCells(const ImageReport& report) const override;
  bool drawing() const override { return m_panes->busy(); }
  void followRequest();

  ImageDisplay m_display;
  ImagePanes* m_panes;
  /// Side A's, when it was last looked at.
  std::optional<ImageKernel> m_kernel;
};

}  // namespace voxelscope
