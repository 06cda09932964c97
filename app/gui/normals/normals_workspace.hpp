#pragma once

#include "app/gui/normals/selection.hpp"
#include "app/gui/normals/sequence_player.hpp"
#include "app/gui/normals/sweeper.hpp"

#include <QWidget>

class QSplitter;
class QTabWidget;

namespace voxelscope {

class Banner;
class ComparisonPanel;
class NormalsPanes;
class SidesPanel;

/// Lays out the sidebar, panes, inspector and results, and shows errors and warnings above them.
class NormalsWorkspace : public QWidget {
public:
  NormalsWorkspace(NormalsSession& session, ViewState& view);
  ~NormalsWorkspace() override;

  /// Empty clears it.
  void showError(const QString& message);
  QString error() const;
  /// Work of its own is under way, besides the session's.
  bool busy() const;

  Study study() const;
  /// What is on show: the sweep, or the two sides.
  std::string command() const;
  QImage figure(double scale) const;
  const Selection& selection() const { return m_selection; }

private:
  void buildSidebar();
  void buildResults();
  void restore(const StudyView& saved);
  void showWarnings();

  NormalsSession& m_session;
  ViewState& m_view;
  Selection m_selection;
  Sweeper m_sweeper;
  SequencePlayer m_player;
  Banner* m_error;
  Banner* m_warnings;
  NormalsPanes* m_panes;
  SidesPanel* m_sides;
  ComparisonPanel* m_comparison;
  QTabWidget* m_sidebar;
  QTabWidget* m_results;
  QSplitter* m_splitter;
};

}  // namespace voxelscope
