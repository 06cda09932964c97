#include "app/gui/shell/command_list.hpp"

#include "app/gui/shell/main_window.hpp"
#include "widgets/controls/table_list.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QDialog>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPointer>
#include <QTabWidget>

namespace voxelscope {
namespace {

struct Command {
  QString name;
  QKeySequence keys;
  /// More words to find it by.
  QString description;
  std::function<void()> run;
};

/// Each of `words` must start one of the text's.
bool matches(const QString& text, const QStringList& words) {
  const QString spaced = " " + text;
  return std::ranges::all_of(
      words, [&](const QString& word) { return spaced.contains(" " + word, Qt::CaseInsensitive); });
}

bool isOnShow(const QObject* object) {
  const auto* widget = qobject_cast<const QWidget*>(object);
  return widget != nullptr && widget->isVisible();
}

void addActions(std::vector<Command>& commands, MainWindow& window) {
  for (QAction* action : window.findChildren<QAction*>()) {
    const QObject* owner = workspaceOf(action);
    const auto* menu = qobject_cast<const QMenu*>(action->parent());
    // A menu's own action, or that of a button that only opens one, does nothing.
    const bool onlyOpensMenu = action->menu() != nullptr || action->property("opensMenu").toBool();
    // A workspace's small buttons count only if they have a key, since their names need their place.
    const bool isOffered = menu != nullptr || ((owner == nullptr || !action->shortcut().isEmpty()) &&
                                               std::ranges::any_of(action->associatedObjects(), isOnShow));
    if ((owner != nullptr && owner != &window.workspace()) || !action->isEnabled() || !action->isVisible() ||
        action->text().isEmpty() || onlyOpensMenu || !isOffered)
      continue;
    const QString group = menu != nullptr && !menu->title().isEmpty() ? menu->title() + ": " : QString();
    commands.push_back(
        {group + action->text(), action->shortcut(), action->toolTip(), [alive = QPointer(action)] {
           if (alive) alive->trigger();
         }});
  }
}

/// Each leads to its control, and changes nothing.
void addControls(std::vector<Command>& commands, QTabWidget& tabs, int tab) {
  const auto add = [&](const QString& name, QWidget* control) {
    if (name.size() < 2 || control == nullptr || !control->isEnabled() ||
        !control->isVisibleTo(tabs.widget(tab)))
      return;
    commands.push_back(
        {tabs.tabText(tab) + ": " + name, {}, control->toolTip(), [&tabs, tab, alive = QPointer(control)] {
           tabs.setCurrentIndex(tab);
           if (alive) alive->setFocus(Qt::TabFocusReason);
         }});
  };
  for (QWidget* part : tabs.widget(tab)->findChildren<QWidget*>()) {
    if (const auto* label = qobject_cast<QLabel*>(part)) add(label->text(), label->buddy());
    if (part->inherits("QCheckBox") || part->inherits("QPushButton"))
      add(part->property("text").toString(), part);
    if (part->inherits("QLineEdit")) add(part->accessibleName(), part);
  }
}

void addTabs(std::vector<Command>& commands, const Workspace& workspace) {
  for (QTabWidget* tabs : workspace.findChildren<QTabWidget*>()) {
    for (int tab = 0; tab < tabs->count(); ++tab) {
      if (!tabs->isVisible() || !tabs->isTabVisible(tab)) continue;
      commands.push_back(
          {"Go to: " + tabs->tabText(tab), {}, {}, [tabs, tab] { tabs->setCurrentIndex(tab); }});
      addControls(commands, *tabs, tab);
    }
  }
}

class CommandList final : public QDialog {
public:
  CommandList(std::vector<Command> commands, QWidget& parent)
      : QDialog(&parent), m_commands(std::move(commands)), m_list(new TableList("commandList")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Find a command");
    auto* search = new QLineEdit;
    search->setObjectName("commandSearch");
    search->setPlaceholderText("Type a few letters, and press Enter");
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setHeaderHidden(true);
    auto* column = new QVBoxLayout(this);
    column->addWidget(search);
    column->addWidget(m_list);
    connect(search, &QLineEdit::textChanged, this, &CommandList::showMatches);
    connect(search, &QLineEdit::returnPressed, this, &CommandList::runCurrent);
    connect(m_list, &QTreeWidget::itemClicked, this, &CommandList::runCurrent);
    showMatches({});
    resize(QSize(620, 440).boundedTo(parent.size()));
  }

protected:
  void keyPressEvent(QKeyEvent* event) override {
    if (event->key() != Qt::Key_Up && event->key() != Qt::Key_Down) return QDialog::keyPressEvent(event);
    QTreeWidgetItem* next = m_list->topLevelItem(m_list->row() + (event->key() == Qt::Key_Up ? -1 : 1));
    if (next != nullptr) m_list->setCurrentItem(next);
  }

private:
  void showMatches(const QString& text) {
    const QStringList words = text.split(' ', Qt::SkipEmptyParts);
    m_shown.clear();
    for (const Command& command : m_commands) {
      if (matches(command.name + " " + command.description, words)) m_shown.push_back(&command);
    }
    // Those that match by name come before those that match by description.
    std::stable_partition(m_shown.begin(), m_shown.end(),
                          [&](const Command* command) { return matches(command->name, words); });
    m_list->clear();
    m_list->setColumnCount(2);
    m_list->header()->setStretchLastSection(false);
    m_list->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_list->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    for (const Command* command : m_shown)
      new QTreeWidgetItem(m_list, {command->name, command->keys.toString(QKeySequence::NativeText)});
    m_list->setCurrentItem(m_list->topLevelItem(0));
  }

  void runCurrent() {
    if (m_list->row() < 0) return;
    // It may open a dialog of its own, so it waits until this one has gone.
    QMetaObject::invokeMethod(parent(), m_shown[m_list->row()]->run, Qt::QueuedConnection);
    accept();
  }

  std::vector<Command> m_commands;
  std::vector<const Command*> m_shown;
  TableList* m_list;
};

}  // namespace

const QObject* workspaceOf(const QObject* object) {
  while (object != nullptr && qobject_cast<const Workspace*>(object) == nullptr) object = object->parent();
  return object;
}

void showCommandList(MainWindow& window) {
  std::vector<Command> commands;
  addActions(commands, window);
  addTabs(commands, window.workspace());
  std::ranges::stable_sort(commands, {}, [](const Command& command) { return command.name.toLower(); });
  (new CommandList(std::move(commands), window))->open();
}

}  // namespace voxelscope
