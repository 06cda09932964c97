#include "app/gui/shell/main_window.hpp"

#include "app/gui/import/import_dialog.hpp"
#include "app/gui/import/import_memory.hpp"
#include "app/gui/learn/learn_panel.hpp"
#include "app/gui/shell/command_list.hpp"
#include "app/gui/shell/export_menu.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/shell/help_menu.hpp"
#include "app/gui/shell/layout_memory.hpp"
#include "app/gui/shell/main_tool_bar.hpp"
#include "app/gui/shell/presenter.hpp"
#include "app/gui/shell/recent_files.hpp"
#include "app/gui/shell/sample_menu.hpp"
#include "app/gui/shell/status_bar.hpp"
#include "app/gui/shell/view_menu.hpp"
#include "app/gui/shell/workspace_list.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/io/recording/recording.hpp"
#include "core/samples/samples.hpp"
#include "kernels/gpu.hpp"
#include "widgets/scene/pane.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QDir>
#include <QDragEnterEvent>
#include <QFileDialog>
#include <QFileInfo>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QUndoGroup>
#include <QUndoStack>

namespace voxelscope {
namespace {

/// It leaves room for the title bar and the borders, whose size is not known before the window is shown.
QSize usualSizeOn(const QScreen& screen) {
  return QSize(1680, 960).boundedTo(screen.availableSize() - QSize(16, 56));
}

bool hasRoomForLessonAndSidebar(int width) {
  constexpr int kWidthInLetters = 133;
  return width >= kWidthInLetters * forReading({}).pixelSize();
}

QStringList localFiles(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

MainWindow::MainWindow(std::size_t workspace)
    : m_machine(describeMachine(gpuInfo())),
      m_slots(workspaceKinds().size()),
      m_body(new QSplitter),
      m_stack(new QStackedWidget),
      m_recent(new RecentFiles(this)),
      m_presenter(new Presenter(*this)),
      m_undo(new QUndoGroup(this)) {
  applyTheme(QSettings().value("theme").toString() != "light");
  setWindowIcon(icon("logo"));
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  m_body->addWidget(m_stack);
  m_body->setChildrenCollapsible(false);
  m_body->setHandleWidth(3);
  setCentralWidget(m_body);
  buildToolBar();
  followPresenter();

  QAction* stop = addAction(icon("close"), "Cancel", QKeySequence(Qt::Key_Escape), this, &MainWindow::cancel);
  stop->setToolTip("Stop the work in progress (Esc)");
  addAction("Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  setStatusBar(m_status = new StatusBar(m_machine, stop));
  connect(&m_saving, &JobQueue::progressed, m_status, &StatusBar::setProgress);
  connect(&m_saving, &JobQueue::busyChanged, this, &MainWindow::showState);
  connect(&m_saving, &JobQueue::failed, this,
          [this](const QString& reason) { MainWindow::workspace().showError(reason); });
  connect(&m_indexing, &JobQueue::progressed, m_status, &StatusBar::setProgress);
  connect(&m_indexing, &JobQueue::busyChanged, this, &MainWindow::showState);
  connect(m_recent, &RecentFiles::folderWanted, this, [this] {
    askForFolder(this, "Open a folder of frames", [this](const QString& folder) { open({folder}); });
  });
  connect(m_recent, &RecentFiles::layoutWanted, this, [this] {
    if (!askForLayout(MainWindow::workspace().openedNames(), true))
      m_status->showMessage("Open a point cloud file first: this input has no import settings", 5000);
  });
  connect(m_recent, &RecentFiles::chosen, this, &MainWindow::open);

  m_bar->setFocus();
  setMinimumSize(940, 560);
  resize(usualSizeOn(*screen()));
  showWorkspace(workspace);
}

// The workspaces use this window's members, which would otherwise be destroyed before them.
MainWindow::~MainWindow() {
  delete m_learn;
  delete m_stack;
  delete m_presenter;
}

MainWindow::Slot MainWindow::makeSlot(std::size_t index) {
  Workspace* made = workspaceKinds()[index].make(m_machine, m_redraws);
  m_stack->addWidget(made);
  if (made->undoStack() != nullptr) m_undo->addStack(made->undoStack());
  const ViewOptions usualOptions = made->view().options();
  if (m_remembersLayout) rememberLayoutOf(*made, workspaceKinds()[index].key);
  auto* exports = new ExportMenu(*made, m_saving);
  connect(exports, &ExportMenu::finished, this,
          [this](const QString& message) { m_status->showMessage(message, 5000); });
  connect(exports, &ExportMenu::studySaved, this,
          [this](const QString& path) { remember({path.toStdString()}); });
  connect(made, &Workspace::stateChanged, this, &MainWindow::showState);
  connect(made, &Workspace::layoutWanted, m_recent, &RecentFiles::layoutWanted);
  connect(made, &Workspace::opened, this, &MainWindow::remember);
  connect(&made->jobs(), &JobQueue::progressed, this, [this, made](const QString& activity, double fraction) {
    if (made == &workspace() || !workspace().jobs().busy()) m_status->setProgress(activity, fraction);
  });
  QMenu* views = makeViewMenu(*made);
  views->addSeparator();
  views->addActions(m_presenter->actions());
  return {made, exports, views, usualOptions};
}

void MainWindow::showWorkspace(std::size_t index) {
  Slot& slot = m_slots.at(index);
  if (slot.workspace == nullptr) slot = makeSlot(index);
  m_current = index;
  m_stack->setCurrentWidget(slot.workspace);
  m_bar->showWorkspace(index, slot.exports, slot.views);
  showSidebars();
  showState();
}

Workspace& MainWindow::workspaceCalled(std::string_view key) {
  showWorkspace(workspaceIndex(key));
  return workspace();
}

void MainWindow::rememberLayout() {
  if (std::exchange(m_remembersLayout, true)) return;
  restoreGeometry(QSettings().value(kGeometrySetting).toByteArray());
  m_presenter->rememberTextSize();
  for (std::size_t i = 0; i < m_slots.size(); ++i) {
    if (m_slots[i].workspace != nullptr) rememberLayoutOf(*m_slots[i].workspace, workspaceKinds()[i].key);
  }
}

void MainWindow::resetLayout() {
  m_presenter->stop();
  m_presenter->actions().back()->trigger();
  showNormal();
  resize(usualSizeOn(*screen()));
  for (const Slot& slot : m_slots) {
    if (slot.workspace != nullptr) resetLayoutOf(*slot.workspace, slot.usualOptions);
  }
  forgetLayouts();
  QSettings().remove("theme");
  applyTheme(true);
}

void MainWindow::showLessons(bool shown) {
  constexpr int kLessonWidth = 330;

  if (m_learn == nullptr) {
    m_learn = new LearnPanel(std::bind_front(&MainWindow::workspaceCalled, this), m_machine, m_redraws);
    m_learn->controls().setChecked(hasRoomForLessonAndSidebar(width()));
    connect(&m_learn->controls(), &QCheckBox::toggled, this, &MainWindow::showSidebars);
    m_body->insertWidget(0, m_learn);
    m_body->setStretchFactor(1, 1);
    const int wanted = std::min(kLessonWidth * forReading({}).pixelSize() / 12, width() / 3);
    m_body->setSizes({wanted, width() - wanted});
  }
  m_learn->setVisible(shown);
  m_presenter->setLessonShown(shown);
  showSidebars();
}

void MainWindow::showSidebars() {
  workspace().showSidebar(m_learn == nullptr || m_learn->isHidden() || m_learn->controls().isChecked());
}

void MainWindow::followPresenter() {
  connect(m_presenter, &Presenter::pageTurned, this, [this](int step) {
    if (m_learn == nullptr || m_learn->isHidden()) return workspace().turnPage(step);
    if (step > 0) return m_learn->goOn();
    m_learn->goBack();
  });
  connect(m_presenter, &Presenter::textScaled, this, [this](double factor) {
    if (m_learn == nullptr) return;
    if (!hasRoomForLessonAndSidebar(screen()->size().width())) m_learn->controls().setChecked(false);
    const int wanted = std::min(qRound(m_learn->width() * factor), screen()->size().width() / 3);
    m_body->setSizes({wanted, width() - wanted});
  });
}

void MainWindow::buildToolBar() {
  addToolBar(m_bar = new MainToolBar(m_recent,
                                     makeSampleMenu(*this, [this](const QString& name) { open({name}); }),
                                     makeHelpMenu(*this, m_machine, [this] { resetLayout(); }), *m_undo));
  connect(m_bar, &MainToolBar::commandsWanted, this, [this] { showCommandList(*this); });
  connect(m_bar, &MainToolBar::openWanted, this, [this] {
    askForFiles(this, "Open", openFilter(), [this](const QStringList& paths) { open(paths); });
  });
  connect(m_bar, &MainToolBar::workspaceWanted, this, [this](std::size_t index) {
    showWorkspace(index);
    if (workspace().inputName().empty() && !workspace().loading()) open({});
  });
  connect(m_bar, &MainToolBar::runWanted, this, [this] { workspace().run(); });
  connect(m_bar, &MainToolBar::benchmarkWanted, this, [this] { workspace().benchmark(); });
  connect(m_bar, &MainToolBar::lessonsWanted, this, &MainWindow::showLessons);
  connect(m_bar, &MainToolBar::otherThemeWanted, this, [] {
    applyTheme(!theme().dark);
    QSettings().setValue("theme", theme().dark ? "dark" : "light");
  });
}

void MainWindow::open(const QStringList& inputs) {
  std::vector<std::string> names;
  for (const QString& input : inputs) names.push_back(input.toStdString());
  if (names.empty()) names.emplace_back(workspaceKinds()[m_current].sample);
  m_indexing.cancel();
  const auto recording = std::ranges::find_if(names, isRecording);
  if (recording == names.end()) return openIndexed(names);
  m_indexing.submit([this, names, path = *recording](const Job& job) {
    // It stays open for whoever asks next. If it fails, opening it in the workspace says why.
    std::ignore = refusalOf([&] { openRecording(path, job.task); });
    job.deliver([this, names] { openIndexed(names); });
  });
}

void MainWindow::openIndexed(const std::vector<std::string>& names) {
  showWorkspace(workspaceFor(names, m_current));
  workspace().showError({});
  if (workspace().runsUsersCode() || !askForLayout(names, false)) workspace().open(names);
}

bool MainWindow::askForLayout(const std::vector<std::string>& names, bool always) {
  const FrameKind kind = workspace().frameKind();
  const std::optional<ImportSource> source = importSourceOf(names, kind);
  if (!source) return false;
  const ImportChoices choices = rememberedImport(names, kind);
  const std::string doubt = previewImport(source->path, choices, kind).doubt;
  if (!always && doubt.empty()) return false;
  // It stands if the preview is dismissed.
  if (!doubt.empty()) workspace().showError(toQt(source->path + ": " + doubt + "."));
  auto* dialog = new ImportDialog(*source, choices, this);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  connect(dialog, &QDialog::accepted, this, [this, dialog, names, kind] {
    ImportChoices chosen = dialog->choices();
    rememberImport(names, chosen, kind);
    workspace().showError({});
    workspace().open(names);
    // A map can take minutes, so it is made only when it is asked for.
    if (std::exchange(chosen.accumulate, false)) rememberImport(names, chosen, kind);
  });
  dialog->open();
  return true;
}

void MainWindow::cancel() {
  m_indexing.cancel();
  if (m_saving.busy()) return m_saving.cancel();
  for (const Slot& slot : m_slots) {
    if (slot.workspace != nullptr) slot.workspace->cancel();
  }
}

bool MainWindow::settled() const {
  return !m_saving.busy() && !m_indexing.busy() && (m_learn == nullptr || !m_learn->busy()) &&
         !workspace().view().moving() && std::ranges::none_of(findChildren<Pane*>(), &Pane::refining) &&
         std::ranges::none_of(
             m_slots, [](const Slot& slot) { return slot.workspace != nullptr && slot.workspace->busy(); });
}

QString MainWindow::error() const {
  return workspace().error();
}

void MainWindow::remember(const std::vector<std::string>& names) {
  QStringList paths;
  for (const std::string& name : names) {
    if (!isSampleName(name) && !name.starts_with(resourceFolder().string()))
      paths << QFileInfo(QDir::cleanPath(toQt(name))).absoluteFilePath();
  }
  if (!paths.isEmpty()) m_recent->remember(paths);
}

void MainWindow::showState() {
  const QString name = toQt(workspace().inputName()).replace("[*]", "[*][*]");
  setWindowTitle(name.isEmpty() ? "Voxelscope" : name + " – Voxelscope");
  m_status->setBusy(m_saving.busy() || m_indexing.busy() ||
                    std::ranges::any_of(m_slots, [](const Slot& slot) {
                      return slot.workspace != nullptr && slot.workspace->working();
                    }));
  m_status->setSummary(toQt(workspace().summary()));
  m_undo->setActiveStack(workspace().loading() ? nullptr : workspace().undoStack());
}

bool MainWindow::askAboutUnsavedWork() {
  const auto slot = std::ranges::find_if(m_slots, [](const Slot& candidate) {
    return candidate.workspace != nullptr && !candidate.discarded && candidate.workspace->hasUnsavedWork();
  });
  if (slot == m_slots.end()) return false;
  if (findChild<QMessageBox*>("unsavedWork") != nullptr) return true;
  showWorkspace(static_cast<std::size_t>(slot - m_slots.begin()));

  auto* question = new QMessageBox(QMessageBox::NoIcon, "Unsaved work", {},
                                   QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
  question->setObjectName("unsavedWork");
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setTextFormat(Qt::PlainText);
  question->setText("Save your work on " + toQt(workspace().inputName()) + " as a study?");
  question->setInformativeText("Otherwise its settings, and any pinned runs and sweeps, are lost.");
  question->button(QMessageBox::Save)->setText("Save the study…");
  question->button(QMessageBox::Discard)->setText("Close without saving");
  for (QAbstractButton* button : question->buttons()) button->setIcon({});
  question->setDefaultButton(QMessageBox::Save);
  connect(question, &QMessageBox::finished, this, [this, question, slot](int answer) {
    question->setObjectName({});
    if (answer == QMessageBox::Discard) {
      slot->discarded = true;
      close();
    } else {
      for (Slot& other : m_slots) other.discarded = false;
    }
    if (answer != QMessageBox::Save) return;
    emit slot->workspace->exportWanted("study");
    if (auto* dialog = findChild<QFileDialog*>())
      connect(dialog, &QDialog::accepted, this, &QWidget::close, Qt::QueuedConnection);
  });
  question->open();
  return true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
  m_presenter->stop();
  if (m_remembersLayout) QSettings().setValue(kGeometrySetting, saveGeometry());
  if (!m_saving.busy()) return event->setAccepted(!askAboutUnsavedWork());
  // Closing would abandon the file. If saving fails, the window stays to say so.
  event->ignore();
  workspace().showError({});
  m_status->showMessage("Closing once the file is saved");
  connect(
      &m_saving, &JobQueue::busyChanged, this,
      [this] {
        m_status->clearMessage();
        if (error().isEmpty()) close();
      },
      Qt::SingleShotConnection);
}

// While there is work to cancel, Escape is that action's, and does not come here.
void MainWindow::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape) m_presenter->stop();
  QMainWindow::keyPressEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (!localFiles(*event->mimeData()).isEmpty()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);  // A move would let the file manager delete the original.
  event->accept();
  open(localFiles(*event->mimeData()));
}

}  // namespace voxelscope
