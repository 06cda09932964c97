// Help, the keyboard's reach, and what the window remembers.

#include "tests/app/window_driver.hpp"
#include "widgets/controls/table_list.hpp"
#include "widgets/theme/theme.hpp"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QPlainTextEdit>
#include <QSlider>
#include <QSplitter>
#include <QTabBar>
#include <QTabWidget>
#include <QTest>
#include <QToolButton>

namespace voxelscope::test {
namespace {

using testing::HasSubstr;

bool isControl(const QWidget& widget) {
  const bool partOfAnother = widget.parent()->inherits("QTabBar") || widget.objectName().startsWith("qt_");
  return widget.isVisible() && !partOfAnother &&
         std::ranges::any_of(
             std::array{"QAbstractButton", "QAbstractSpinBox", "QComboBox", "QLineEdit", "QSlider"},
             [&](const char* kind) { return widget.inherits(kind); });
}

/// Qt shows the nearest one up the tree.
bool hasTooltip(const QWidget* widget) {
  while (widget != nullptr && widget->toolTip().isEmpty()) widget = widget->parentWidget();
  return widget != nullptr;
}

TEST_F(Window, EveryControlHasATooltipAndTakesTheKeyboard) {
  std::set<const QWidget*> seen;
  const auto check = [&](const QString& place) {
    for (const QWidget* widget : m_window.findChildren<QWidget*>()) {
      if (!isControl(*widget) || !seen.insert(widget).second) continue;
      const QString name = place + ": " + widget->metaObject()->className() + " " + widget->objectName();
      EXPECT_TRUE(hasTooltip(widget)) << name.toStdString();
      EXPECT_TRUE((widget->focusPolicy() & Qt::TabFocus) != 0) << name.toStdString();
    }
  };
  for (const QString title : {"Normals", "BEV", "Sparse", "Image"}) {
    showWorkspace(title);
    for (QTabWidget* tabs : m_window.workspace().findChildren<QTabWidget*>()) {
      for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->setCurrentIndex(tab);
        check(title + ", " + tabs->tabText(tab));
      }
    }
  }
  click("learn");
  check("Learn");
  clickEntry("samples", "With a point count");
  check("Samples");
  EXPECT_GT(seen.size(), 100);
}

TEST_F(Window, TheNarrowestWindowKeepsEveryToolbarButton) {
  const QSize usual = m_window.size();
  const auto& help = find<QToolButton>("help");
  m_window.resize(m_window.minimumSize());
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return help.toolButtonStyle() == Qt::ToolButtonIconOnly && help.isVisible(); }));
  m_window.resize(usual);
  EXPECT_TRUE(
      QTest::qWaitFor([&] { return help.toolButtonStyle() != Qt::ToolButtonIconOnly && help.isVisible(); }));
}

TEST_F(Window, HelpListsEachShortcutOfTheWorkspaceOnce) {
  showWorkspace("Sparse");
  QTest::keyClick(&m_window, Qt::Key_F1);
  const auto& list = find<TableList>("shortcuts");
  std::map<std::string, std::string> byKeys;
  for (int row = 0; row < list.topLevelItemCount(); ++row) {
    const QTreeWidgetItem& item = *list.topLevelItem(row);
    EXPECT_FALSE(item.text(0).isEmpty()) << item.text(1).toStdString();
    EXPECT_TRUE(byKeys.emplace(item.text(1).toStdString(), item.text(0).toStdString()).second)
        << item.text(1).toStdString();
  }
  EXPECT_EQ(byKeys["Ctrl+S"], "Save the study");
  EXPECT_EQ(byKeys["]"], "The next layer");
  EXPECT_FALSE(byKeys.contains("Shift+N"));
}

TEST_F(Window, DiagnosticsAreThoseOfTheCommandAndCanBeCopied) {
  clickEntry("help", "Diagnostics");
  ASSERT_TRUE(QTest::qWaitFor([this] { return find("copyDiagnostics").isEnabled(); }, 60'000));
  click("copyDiagnostics");
  const std::string copied = QApplication::clipboard()->text().toStdString();
  EXPECT_THAT(copied, testing::ContainsRegex("OpenGL: +[34]\\.[0-9].* on "));
  EXPECT_THAT(copied, HasSubstr(QT_VERSION_STR));
  EXPECT_EQ(copied, runProgram({builtProgram("voxelscope-cli"), "diagnostics"}).out);
}

TEST(Program, DiagnosticsSayOnOneLineWhyTheWindowDidNotStart) {
  const Finished run =
      runProgram({"env", "QT_QPA_PLATFORM=absent", builtProgram("voxelscope-cli"), "diagnostics"});
  ASSERT_EQ(run.exitCode, 0) << run.err;
  EXPECT_THAT(run.out, testing::ContainsRegex("OpenGL: +the window did not start: [^\n]*absent[^\n]*\n$"));
  EXPECT_THAT(run.out, testing::Not(HasSubstr("?")));
}

TEST_F(Window, NormalsOpensOnItsSampleAfterAStartInAnotherWorkspace) {
  MainWindow other(3);
  other.show();
  ASSERT_TRUE(QTest::qWaitForWindowExposed(&other));
  clickTab(*other.findChild<QTabBar*>("workspaces"), "Normals");
  ASSERT_TRUE(QTest::qWaitFor([&] { return other.settled(); }, 300'000));
  EXPECT_EQ(other.workspace().inputName(), "sample:room");
}

TEST_F(Window, RemembersItsLayoutUntilThatIsReset) {
  const auto shareIn = [](const MainWindow& window) {
    const QList<int> sizes = window.workspace().findChild<QSplitter*>()->sizes();
    return 1.0 * sizes[0] / (sizes[0] + sizes[1]);
  };
  const auto reopened = [&] {
    MainWindow again;
    again.rememberLayout();
    again.show();
    EXPECT_TRUE(QTest::qWaitForWindowExposed(&again));
    return std::tuple(shareIn(again), again.workspace().view().options().axes, again.size());
  };
  m_window.rememberLayout();
  const double usual = shareIn(m_window);
  dragOver(*find<QSplitter>().handle(1), {50, 2}, {50, -60});
  clickEntry("view", "Axes");
  const double moved = shareIn(m_window);
  ASSERT_LT(moved, usual - 0.03);
  m_window.workspace().view().setOptions({});  // As a study does, which is not the user's choice.
  m_window.close();
  EXPECT_THAT(reopened(), testing::FieldsAre(testing::DoubleNear(moved, 0.01), false, QSize(1366, 740)));

  m_window.show();
  click("theme");
  clickEntry("help", "Reset");
  settle();
  // The window has grown to its usual size, and the pictures get the new room.
  EXPECT_GT(shareIn(m_window), usual + 0.03);
  EXPECT_TRUE(theme().dark);
  EXPECT_THAT(reopened(),
              testing::FieldsAre(testing::DoubleNear(shareIn(m_window), 0.01), true, m_window.size()));
  m_window.resize(1366, 740);
  EXPECT_TRUE(QTest::qWaitFor([&] { return std::abs(shareIn(m_window) - usual) < 0.01; }));
}

}  // namespace
}  // namespace voxelscope::test
