#pragma once

#include "app/gui/learn/step_player.hpp"

#include <QFrame>

class QCheckBox;
class QLabel;
class QListWidget;
class QPushButton;
class QStackedWidget;
class QTextEdit;

namespace voxelscope {

class Banner;
class ElidedLabel;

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
  /// Whether the workspace's sidebar is wanted beside the lesson.
  QCheckBox& controls() const { return *m_controls; }

protected:
  void showEvent(QShowEvent* event) override;

private:
  QWidget* makeListPage();
  QWidget* makeStepPage();
  void showList();
  void play(std::size_t lesson, std::size_t step);
  void showStep();
  void showText(const std::string& markdown);

  RedrawWatch& m_redraws;
  StepPlayer m_player;
  LessonShelf m_shelf;
  std::size_t m_lesson = 0;
  std::size_t m_step = 0;
  std::vector<std::string> m_missing;
  std::string m_shown;

  QStackedWidget* m_pages;
  QListWidget* m_list;
  QLabel* m_summary;
  Banner* m_problem;
  ElidedLabel* m_progress;
  QLabel* m_title;
  QLabel* m_origin;
  QTextEdit* m_text;
  QCheckBox* m_controls;
  QPushButton* m_back;
  QPushButton* m_next;
};

}  // namespace voxelscope
