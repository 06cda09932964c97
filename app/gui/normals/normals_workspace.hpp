#pragma once

#include "app/gui/normals/selection.hpp"
#include "app/gui/normals/sequence_player.hpp"
#include "app/gui/normals/sweeper.hpp"
#include "app/gui/shell/workspace.hpp"

class QSplitter;

namespace voxelscope {

class ComparisonPanel;
class NormalsPanes;
class SidesPanel;

/// Lays out the sidebar, panes, inspector and results.
class NormalsWorkspace : public Workspace {
public:
  NormalsWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~NormalsWorkspace() override;

  void open(const std::vector<std::string>& names) override { m_session.open(names); }
  void run() override { m_session.run(); }
  void benchmark() override;
  void cancel() override { m_session.cancel(); }

  const JobQueue& jobs() const override { return m_session.jobs(); }
  bool working() const override { return jobs().busy() || m_player.playing(); }
  bool busy() const override;
  bool loading() const override { return m_session.loading(); }
  std::string inputName() const override;
  std::string summary() const override;
  QStringList hints() const override { return {"Click a voxel to inspect it; C clips off the top"}; }

  std::vector<std::string> filesInUse() const override;
  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::vector<TitledTable> tables() const override;
  /// What is on show: the sweep, or the two sides.
  std::string command() const override;
  Figures figures() const override;

  Study study() const;
  const NormalsSession& session() const { return m_session; }
  NormalsSession& session() { return m_session; }
  const Selection& selection() const { return m_selection; }

private:
  std::string settingsInHand() const override;
  std::vector<std::string> resultsInHand() const override;
  void buildSidebar();
  void buildResults();
  void restore(const StudyView& saved);
  void showState();
  void offerRemedy();

  NormalsSession m_session;
  Selection m_selection;
  Sweeper m_sweeper;
  SequencePlayer m_player;
  NormalsPanes* m_panes;
  SidesPanel* m_sides;
  ComparisonPanel* m_comparison;
  QSplitter* m_splitter;
};

}  // namespace voxelscope
