#pragma once

#include "app/gui/shell/choices.hpp"
#include "app/gui/shell/request_state.hpp"
#include "core/sparse/study/study.hpp"
#include "core/sparse/traits.hpp"

namespace voxelscope {

using SparseDisplay = SharedChoices<SparseChoices>;

class SparseState : public RequestState<SparseTraits> {
  Q_OBJECT
public:
  using RequestState::RequestState;

  /// A study; or point clouds, or indices and features, or a net, or a net with either. If it fails, what was
  /// open stays.
  void open(const std::vector<std::string>& names);
  /// Runs again at once. An edit that throws, or leaves the settings invalid, is rejected.
  void edit(const std::function<void(SparseRequest&)>& change);
  void run();
  void benchmark();
  /// Times side A against its dense rival.
  void sweep(std::size_t channels);
  Read frameReader() override;
  std::string frameName() const override;

signals:
  void studyOpened(const voxelscope::SparseStudy& study);

private:
  struct Opening {
    SparseInputPtr input;
    SparseRequest request;
    std::vector<std::string> netWarnings;
    std::shared_ptr<const Drive> drive = {};
  };

  bool isOpen(const SparseReport& report) const override {
    return m_report && m_report->input == report.input;
  }
  /// The budget may have changed meanwhile.
  void adopt(const std::shared_ptr<SparseReport>& report) override {
    report->request.siteBudget = m_report->request.siteBudget;
  }

  std::string conditionsOf(const SparseReport& report) const override;
  FrameValues valuesOf(const SparseReport& report) const override;

  SparseReport blankReport(const SparseInputPtr& input, SparseRequest request) const;
  static Opening load(const std::vector<std::string>& names, const ImportChoices& import,
                      const SparseReportPtr& before, const SparseBackend& fastest, const Task& task);
  void take(const SparseStudy& study);
  void take(const Opening& opening);
  void askFor(const SparseInputPtr& input, SparseRequest request, bool everyBackend = false);
  void amend(const std::function<void(SparseReport&)>& change);

  /// Of the net that was read last, for as long as it is not edited.
  std::pair<SparseNet, std::vector<std::string>> m_netWarnings;
  /// Otherwise each frame of a drive gets a range around its own points.
  bool m_rangeIsUsers = false;
};

}  // namespace voxelscope
