#pragma once

#include "app/gui/shell/workspace.hpp"
#include "widgets/controls/tabs.hpp"

namespace voxelscope {

/// A workspace around a RequestState. Its report needs a pageOf() and a commandFor().
template <class State>
class StateWorkspace : public Workspace {
public:
  void open(const std::vector<std::string>& names) override { m_state.open(names); }
  void run() override { m_state.run(); }
  void cancel() override { m_state.cancel(); }
  void benchmark() override {
    showTimings("timing");
    m_state.benchmark();
  }

  const JobQueue& jobs() const override { return m_state.jobs(); }
  bool loading() const override { return m_state.loading(); }

  std::function<Page()> page() const override {
    return [report = m_state.report()] { return pageOf(*report); };
  }
  std::vector<TitledTable> tables() const override { return page()().tables; }
  std::string command() const override { return commandFor(*m_state.report()); }

  const State& state() const { return m_state; }

protected:
  template <class Backends>
  StateWorkspace(const Backends& backends, const Machine& machine, RedrawWatch& redraws)
      : Workspace(redraws), m_state(backends, machine, redraws) {
    follow(m_state, m_state.jobs());
  }

  /// The camera, the view's options and the tabs of a study.
  template <class StudyView>
  void restoreView(const StudyView& saved) {
    view().editCamera([&](OrbitCamera& camera) { camera.setPose(saved.camera); });
    view().setOptions(saved.options);
    results().showKey(saved.resultsTab);
    sidebar().showKey(saved.sidebarTab);
  }

  State m_state;
};

}  // namespace voxelscope
