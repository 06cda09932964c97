#include "tests/app/window_driver.hpp"

#include "widgets/controls/banner.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QOpenGLWidget>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QToolButton>

namespace voxelscope::test {

void Window::SetUp() {
  m_window.resize(1366, 740);
  m_window.show();
  m_window.activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&m_window));
  m_window.open(firstInputs());
  settle();
  if (!startsAgainstPcl() || dynamic_cast<NormalsWorkspace*>(&m_window.workspace()) == nullptr) return;
  click("againstPcl");
  settle();
}

void Window::settle() {
  ASSERT_TRUE(QTest::qWaitFor([this] { return m_window.settled(); }, 300'000));
  QApplication::processEvents();
}

void Window::open(const QString& input) {
  m_window.open({input});
  settle();
}

void Window::click(const QString& name) {
  QTest::mouseClick(&find(name), Qt::LeftButton, {}, {10, 10});
}

void Window::choose(QComboBox& choice, const QString& entry) {
  const int row = choice.findText(entry);
  ASSERT_GE(row, 0) << entry.toStdString();
  choice.showPopup();
  choice.view()->setCurrentIndex(choice.model()->index(row, 0));
  QTest::keyClick(choice.view(), Qt::Key_Return);
}

void Window::type(const QString& parameter, const QString& text) {
  auto& box = find<QLineEdit>({}, &find(parameter));
  box.selectAll();
  QTest::keyClicks(&box, text);
  QTest::keyClick(&box, Qt::Key_Return);
}

void Window::pick(const QString& list, const QString& entry, const std::string& file) {
  choose(find<QComboBox>(list), entry);
  if (!file.empty()) enterFileName(file);
  settle();
}

void Window::enter(const QString& box, const QString& text) {
  find<QLineEdit>(box).selectAll();
  QTest::keyClicks(&find(box), text);
  QTest::keyClick(&find(box), Qt::Key_Return);
  settle();
}

void Window::drag(Qt::MouseButton button, QPoint by) {
  QWidget& view = viewOf("voxel");
  const QPoint start = view.rect().center();
  dragOver(view, start, start + by, button);
  settle();
}

void Window::sendMove(QWidget& widget, QPoint to, Qt::MouseButtons buttons) {
  QMouseEvent move(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, buttons, {});
  QApplication::sendEvent(&widget, &move);
}

void Window::dragOver(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button) {
  QTest::mousePress(&widget, button, {}, from);
  sendMove(widget, to, button);
  QTest::mouseRelease(&widget, button, {}, to);
}

std::string Window::save(const QString& entry, const std::string& name) {
  clickEntry("export", entry);
  enterFileName(m_scratch.path(name));
  settle();
  EXPECT_EQ(m_window.error(), "");
  return m_scratch.path(name);
}

void Window::showWorkspace(const QString& title) {
  clickTab(find<QTabBar>("workspaces"), title);
  m_window.activateWindow();
  settle();
}

void Window::showTab(const QString& tabs, const QString& title) {
  clickTab(*find<QTabWidget>(tabs).tabBar(), title);
}

void Window::clickTab(QTabBar& bar, const QString& title) {
  for (int i = 0; i < bar.count(); ++i) {
    if (bar.tabText(i).startsWith(title))
      QTest::mouseClick(&bar, Qt::LeftButton, {}, bar.tabRect(i).center());
  }
  ASSERT_TRUE(bar.tabText(bar.currentIndex()).startsWith(title)) << title.toStdString();
  QApplication::processEvents();
}

void Window::clickEntry(const QString& button, const QString& entry) {
  QMenu& menu = *find<QToolButton>(button).menu();
  menu.popup({});
  for (QAction* action : menu.actions()) {
    if (action->text().startsWith(entry)) menu.setActiveAction(action);
  }
  ASSERT_NE(menu.activeAction(), nullptr) << entry.toStdString();
  QTest::keyClick(&menu, Qt::Key_Return);
}

void Window::enterFileName(const std::string& path) {
  auto& name = find<QLineEdit>("fileNameEdit");
  name.setText(QString::fromStdString(path));
  QTest::keyClick(&name, Qt::Key_Return);
  QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

std::string Window::textOf(const QString& name) {
  QWidget& widget = find(name);
  QList<QLabel*> labels = widget.findChildren<QLabel*>();
  if (auto* label = qobject_cast<QLabel*>(&widget)) labels << label;
  QStringList texts;
  for (const QLabel* label : labels) {
    if (label->isVisible()) texts << label->text();
  }
  return texts.join('|').toStdString();
}

QWidget& Window::viewOf(const QString& paneName) {
  return find<QOpenGLWidget>({}, &pane(paneName));
}

QImage Window::pictureOf(const QString& paneName) {
  settle();
  return find<QOpenGLWidget>({}, &pane(paneName)).grabFramebuffer();
}

double shareOf(const QImage& picture, QColor colour, int tolerance) {
  int near = 0;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 0; x < picture.width(); ++x) {
      const QRgb pixel = picture.pixel(x, y);
      const int distance =
          std::max({std::abs(qRed(pixel) - colour.red()), std::abs(qGreen(pixel) - colour.green()),
                    std::abs(qBlue(pixel) - colour.blue())});
      if (distance <= tolerance) ++near;
    }
  }
  return static_cast<double>(near) / (picture.width() * picture.height());
}

}  // namespace voxelscope::test
