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

  /// One image, a folder or a recording of them, or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// Runs again at once. An edit that throws, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(ImageRequest&)>& change);
  void run() { runAgain(false); }
  void benchmark() { runAgain(true); }
  FrameKind frameKind() const override { return FrameKind::Pictures; }
  Read frameReader() override;
  std::string frameName() const override { return m_report ? m_report->inputName() : ""; }

signals:
  void studyOpened(const voxelscope::ImageStudy& study);

private:
  bool isOpen(const ImageReport& report) const override {
    return m_report && m_report->job.image == report.job.image;
  }

  std::string conditionsOf(const ImageReport& report) const override {
    return settingsText(report.job.settings, true);
  }
  FrameValues valuesOf(const ImageReport& report) const override { return frameValuesOf(report); }

  ImageInput input() const {
    return {m_report->name, m_report->job.image, m_report->loadMs, m_report->import};
  }
  ImageRequest usualRequest() const;
  /// Gives a new operation its usual kernel size, and backends that have it.
  void followOp(ImageRequest& request) const;
  void runAgain(bool everyBackend);
  void askFor(const ImageInput& input, ImageRequest request, bool everyBackend = false);
};

}  // namespace voxelscope
