#pragma once

#include <QAction>
#include <QWidget>

namespace voxelscope {

/// The window's text size, its full-screen mode for a room, and the keys of a clicker.
class Presenter : public QObject {
  Q_OBJECT
public:
  explicit Presenter(QWidget& window);
  /// The text size belongs to the application, which may outlive the window.
  ~Presenter() override;

  /// For a menu.
  const QList<QAction*>& actions() const { return m_actions; }
  bool presenting() const { return m_present->isChecked(); }
  void stop() { m_present->setChecked(false); }
  /// Outside a presentation, Page Up and Page Down turn pages only while this is so.
  void setLessonShown(bool shown);
  /// Takes up the size that was last chosen.
  void rememberTextSize();

signals:
  /// `step` is 1 or -1.
  void pageTurned(int step);
  /// By this factor, for what should grow with the text.
  void textScaled(double factor);

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void present(bool on);
  void setSize(int size);
  void enableClicker();

  QWidget& m_window;
  QAction* m_present;
  QList<QAction*> m_actions;
  QList<QAction*> m_clicker;
  bool m_lessonShown = false;
  bool m_remembers = false;
  /// Places among the sizes.
  int m_size = 0;
  int m_sizeBefore = 0;
  Qt::WindowStates m_stateBefore;
};

}  // namespace voxelscope
