#pragma once

#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/main_window.hpp"
#include "tests/support/files.hpp"
#include "widgets/scene/pane.hpp"

class QTabBar;

namespace voxelscope::test {

/// Opens the real window on a small sample, and works it with mouse and key events.
class Window : public testing::Test {
protected:
  void SetUp() override;
  virtual QStringList firstInputs() { return {"sample:room?points=12000"}; }
  /// Most tests want two backends to compare.
  virtual bool startsAgainstPcl() const { return true; }

  /// Waits until all work is done and drawn.
  void settle();
  void open(const QString& input);

  template <class Widget = QWidget>
  Widget& find(const QString& name = {}, QWidget* within = nullptr) {
    // Workspaces use the same names, and the one on show is meant.
    QWidget* const first = within != nullptr ? within : &m_window.workspace();
    for (const QWidget* place : {first, within != nullptr ? within : &m_window}) {
      // Not findChild<Widget*>, which takes a class without Q_OBJECT for its base.
      for (QObject* child : place->findChildren<QObject*>(name)) {
        if (auto* widget = dynamic_cast<Widget*>(child)) return *widget;
      }
    }
    throw std::runtime_error("no widget " + name.toStdString());
  }

  void click(const QString& name);
  /// Opens the list and picks the entry, as a user would.
  static void choose(QComboBox& choice, const QString& entry);
  /// Into a parameter's box, followed by Enter.
  void type(const QString& parameter, const QString& text);
  /// These two wait for the result. `file` answers the dialog that the entry opens.
  void pick(const QString& list, const QString& entry, const std::string& file = {});
  void enter(const QString& box, const QString& text);
  void drag(Qt::MouseButton button, QPoint by);
  void showTab(const QString& tabs, const QString& title);
  static void clickTab(QTabBar& bar, const QString& title);
  /// Of the toolbar button's menu, the entry that starts with this text.
  void clickEntry(const QString& button, const QString& entry);
  void enterFileName(const std::string& path);
  /// Through the Export menu, into the scratch folder. Returns the path.
  std::string save(const QString& entry, const std::string& name);
  void showWorkspace(const QString& title);
  static void sendMove(QWidget& widget, QPoint to, Qt::MouseButtons buttons = Qt::NoButton);
  static void dragOver(QWidget& widget, QPoint from, QPoint to, Qt::MouseButton button = Qt::LeftButton);
  std::string textOf(const QString& name);

  Pane& pane(const QString& name) { return find<Pane>(name + "Pane"); }
  QWidget& viewOf(const QString& paneName);
  QImage pictureOf(const QString& paneName);
  const NormalsWorkspace& normals() const {
    return dynamic_cast<const NormalsWorkspace&>(m_window.workspace());
  }
  const NormalsState& state() const { return normals().state(); }
  const NormalsReport& report() const { return *state().report(); }
  OrbitCamera camera() const { return m_window.workspace().view().camera(); }

  Scratch m_scratch;
  MainWindow m_window;
};

/// The share of pixels that are near `colour`.
double shareOf(const QImage& picture, QColor colour, int tolerance = 3);

}  // namespace voxelscope::test
