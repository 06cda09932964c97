#pragma once

#include "app/gui/normals/registrar.hpp"
#include "app/gui/normals/selection.hpp"
#include "app/gui/normals/side_watcher.hpp"
#include "app/gui/normals/sweeper.hpp"
#include "app/gui/shell/state_workspace.hpp"
#include "core/normals/report/command.hpp"

class QSplitter;
class QStackedWidget;

namespace voxelscope {

class ComparisonPanel;
class NormalsPanes;
class RegistrationPanes;
class SidesPanel;

/// Lays out the sidebar, panes, inspector and results.
class NormalsWorkspace : public StateWorkspace<NormalsState> {
public:
  NormalsWorkspace(const Machine& machine, RedrawWatch& redraws);
  ~NormalsWorkspace() override;

  bool busy() const override;

  std::string inputName() const override;
  std::string summary() const override;
  QStringList hints() const override { return {"Click a voxel to inspect it; C clips off the top"}; }

  FileWriter studyWriter() const override;
  std::vector<Export> dataExports() const override;
  QImage figure(double scale) const override;
  std::function<Page()> page() const override;
  std::vector<TitledTable> tables() const override;
  /// What is on show: the sweep, the registration, or the two sides.
  std::string command() const override;
  Figures figures() const override;

  Study study() const;

  /// Makes this side B of the next input that opens.
  void compareNextWith(const NormalsSide& side);

  const Selection& selection() const { return m_selection; }

private:
  void resizeEvent(QResizeEvent* event) override;
  void shareOutHeight();
  std::vector<std::string> namesOf(const NormalsReport& report) const override;
  std::vector<std::string> filesOf(const NormalsReport& report) const override;
  std::vector<std::string> historyCells(const NormalsReport& report) const override;
  std::string settingsInHand() const override;
  std::vector<std::string> resultsInHand() const override;
  bool drawing() const override;
  /// The registration, while its tab and its panes are on show.
  const RegistrationReport* shownRegistration() const;
  void chooseScene();
  void buildSidebar();
  void buildResults();
  Export pointsExport() const;
  void restore(const StudyView& saved);

  void offerRemedy(const NormalsReport& report) override;

  Selection m_selection;
  Sweeper m_sweeper;
  Registrar m_registrar;
  SideWatcher m_watcher{m_state};
  NormalsPanes* m_panes;
  SidesPanel* m_sides;
  ComparisonPanel* m_comparison;
  QSplitter* m_splitter;
  QStackedWidget* m_scenes;
  /// Null until something has been registered.
  RegistrationPanes* m_pair = nullptr;
};

}  // namespace voxelscope
