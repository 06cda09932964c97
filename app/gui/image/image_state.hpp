#pragma once

#include "app/gui/shell/choices.hpp"
#include "app/gui/shell/request_state.hpp"
#include "core/image/study/study.hpp"
#include "core/image/traits.hpp"

namespace voxelscope {

using ImageDisplay = SharedChoices<ImageChoices>;

class ImageState : public RequestState<ImageTraits> {
  Q_OBJECT
public:
  using RequestState::RequestState;

  /// One image, or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// Runs again at once. An edit that throws, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(ImageRequest&)>& change);
  void run() { runAgain(false); }
  void benchmark() { runAgain(true); }

signals:
  void studyOpened(const voxelscope::ImageStudy& study);

private:
  bool isOpen(const ImageReport& report) const override {
    return m_report && m_report->job.image == report.job.image;
  }

  ImageInput input() const { return {m_report->name, m_report->job.image, m_report->loadMs}; }
  ImageRequest usualRequest() const;
  void runAgain(bool everyBackend);
  void askFor(const ImageInput& input, ImageRequest request, bool everyBackend = false);
};

}  // namespace voxelscope
