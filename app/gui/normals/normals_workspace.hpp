#pragma once

#include "app/gui/normals/selection.hpp"
#include "app/gui/normals/sequence_player.hpp"
#include "app/gui/normals/sweeper.hpp"
#include "app/gui/shell/state_workspace.hpp"
#include "core/normals/report/command.hpp"

class QSplitter;

namespace voxelscope {

class ComparisonPanel;
class NormalsPanes;
class SidesPanel;

/// Lays out the sidebar, panes, inspector and results.
class NormalsWorkspace : public StateWorkspace<NormalsState> {
public:
  NormalsWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~NormalsWorkspace() override;

  bool working() const override { return jobs().busy() || m_player.playing(); }
  bool busy() const override;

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

  const Selection& selection() const { return m_selection; }

private:
  std::vector<std::string> namesOf(const NormalsReport& report) const override;
  std::vector<std::string> filesOf(const NormalsReport& report) const override;
  std::vector<std::string> historyCells(const NormalsReport& report) const override;
  std::string settingsInHand() const override;
  std::vector<std::string> resultsInHand() const override;
  void buildSidebar();
  void buildResults();
  Export pointsExport() const;
  void restore(const StudyView& saved);

  void offerRemedy(const NormalsReport& report) override;

  Selection m_selection;
  Sweeper m_sweeper;
  SequencePlayer m_player;
  NormalsPanes* m_panes;
  SidesPanel* m_sides;
  ComparisonPanel* m_comparison;
  QSplitter* m_splitter;
};

}  // namespace voxelscope
