#include "tests/app/window_driver.hpp"

#include "widgets/controls/banner.hpp"

#include <QAbstractItemView>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QOpenGLWidget>
#include <QTest>

namespace voxelscope::test {

void Window::SetUp() {
  m_window.resize(1366, 740);
  m_window.show();
  m_window.activateWindow();
  ASSERT_TRUE(QTest::qWaitForWindowActive(&m_window));
  open("sample:room?points=12000");
}

void Window::settle() {
  ASSERT_TRUE(QTest::qWaitFor([this] { return m_window.settled() && !m_window.view().moving(); }, 300'000));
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

void Window::drag(Qt::MouseButton button, QPoint by) {
  QWidget& view = viewOf("voxel");
  const QPoint start = view.rect().center();
  QTest::mousePress(&view, button, {}, start);
  QMouseEvent move(QEvent::MouseMove, start + by, view.mapToGlobal(start + by), Qt::NoButton, button, {});
  QApplication::sendEvent(&view, &move);
  QTest::mouseRelease(&view, button, {}, start + by);
  settle();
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
