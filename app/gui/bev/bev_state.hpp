#pragma once

#include "app/gui/shell/request_state.hpp"
#include "core/bev/opening.hpp"
#include "core/bev/study/study.hpp"
#include "core/bev/traits.hpp"

namespace voxelscope {

class BevState : public RequestState<BevTraits> {
  Q_OBJECT
public:
  static constexpr std::size_t kSoakFrames = 1000;

  using RequestState::RequestState;

  /// See openTogether(); or a study. If it fails, what was open stays.
  void open(const std::vector<std::string>& names);
  /// Opens the rig again, without the mistakes that it was refused for.
  void mendRig();
  /// Runs again at once. An edit that throws UsageError, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(BevRequest&)>& change);
  /// These three also try again to read any image or sweep that was missing.
  void run() { start(Work::Rerun); }
  void benchmark() { start(Work::Benchmark); }
  void soak() { start(Work::Soak); }

  void checkAlignment(bool overDrive) { start(overDrive ? Work::CheckDrive : Work::Check); }
  /// Adds the correction that the check has suggested to this camera's nudge, and checks again.
  void applyCorrection(std::size_t camera);

  bool checking() const { return answering() && (m_work == Work::Check || m_work == Work::CheckDrive); }
  bool soaking() const { return answering() && m_work == Work::Soak; }
  Read frameReader() override;
  std::string frameName() const override;

signals:
  void studyOpened(const voxelscope::BevStudy& study);

private:
  enum class Work { Edit, Rerun, Benchmark, Soak, Check, CheckDrive };

  bool isOpen(const BevReport& report) const override {
    return m_report && m_report->input.rig == report.input.rig;
  }
  void adopt(const std::shared_ptr<BevReport>& report) override;
  void show(const BevReportPtr& report) override;
  std::string conditionsOf(const BevReport& report) const override;
  FrameValues valuesOf(const BevReport& report) const override;
  void followFrame() override { m_earlier.reset(); }

  void take(const BevOpening& opening);
  void take(const BevStudy& study);
  std::array<std::string, 2> usualSides() const;
  void askFor(const BevInput& input, BevRequest request, Work work);
  void changeTo(const BevRequest& request, Work work);
  void start(Work work);

  /// The last frame of this input that had features.
  std::shared_ptr<const BevFrame> m_earlier;
  Work m_work = Work::Edit;
};

}  // namespace voxelscope
