#pragma once

#include "app/gui/learn/step_player.hpp"

#include <QFrame>

class QCheckBox;
class QLabel;
class QListWidget;
class QPushButton;
class QStackedWidget;

namespace voxelscope {

class Banner;
class ElidedLabel;
class MarkdownView;

/// The list of lessons, and the step that is being followed with the live run's figures in its text.
class LearnPanel : public QFrame {
  Q_OBJECT
public:
  LearnPanel(StepPlayer::ShowWorkspace showWorkspace, const Machine& machine, RedrawWatch& redraws);

  /// Those that come with the program, and then the user's own.
  static std::vector<std::filesystem::path> folders();

  const std::vector<Lesson>& lessons() const { return m_shelf.lessons; }
  bool busy() const { return m_player.playing(); }
  /// The figures that the step quotes and the run lacks.
  const std::vector<std::string>& missing() const { return m_missing; }
  /// Those of the step's claims that the run on show does not bear out.
  const std::vector<Claim>& brokenClaims() const { return m_brokenClaims; }
  /// For a clicker. Going on unfolds the step's answers first.
  void goOn();
  void goBack();
  /// Whether the workspace's sidebar is wanted beside the lesson.
  QCheckBox& controls() const { return *m_controls; }

protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;

private:
  QWidget* makeListPage();
  QWidget* makeStepPage();
  void showList();
  void play(std::size_t lesson, std::size_t step);
  void showStep();
  void checkClaims(const Figures& figures, bool settled);

  RedrawWatch& m_redraws;
  StepPlayer m_player;
  LessonShelf m_shelf;
  std::size_t m_lesson = 0;
  std::size_t m_step = 0;
  std::vector<std::string> m_missing;
  std::vector<Claim> m_brokenClaims;

  QStackedWidget* m_pages;
  QListWidget* m_list;
  QLabel* m_summary;
  Banner* m_problem;
  ElidedLabel* m_progress;
  QLabel* m_title;
  QLabel* m_origin;
  MarkdownView* m_text;
  QLabel* m_doubts;
  QCheckBox* m_controls;
  QPushButton* m_back;
  QPushButton* m_next;
};

}  // namespace voxelscope
