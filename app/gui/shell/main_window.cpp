#include "app/gui/shell/main_window.hpp"

#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/export_menu.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/shell/recent_files.hpp"
#include "app/gui/shell/sample_dialog.hpp"
#include "app/gui/shell/status_bar.hpp"
#include "app/gui/shell/view_menu.hpp"
#include "core/io/open_cloud.hpp"
#include "core/report/tables.hpp"
#include "core/samples/samples.hpp"
#include "kernels/gpu.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QDir>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>
#include <QToolButton>

namespace voxelscope {
namespace {

QStringList localFiles(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

QToolButton* addButton(QToolBar* bar, const QString& name, const QString& text, const QString& tooltip,
                       const QKeySequence& shortcut = {}) {
  QAction* action = bar->addAction(icon(name), text);
  action->setShortcut(shortcut);
  action->setToolTip(shortcut.isEmpty()
                         ? tooltip
                         : QString("%1 (%2)").arg(tooltip, shortcut.toString(QKeySequence::NativeText)));
  auto* button = qobject_cast<QToolButton*>(bar->widgetForAction(action));
  button->setObjectName(name);
  return button;
}

void attachMenu(QToolButton* button, QMenu* menu,
                QToolButton::ToolButtonPopupMode mode = QToolButton::InstantPopup) {
  button->setMenu(menu);
  button->setPopupMode(mode);
}

}  // namespace

MainWindow::MainWindow() : m_session(normalsBackends(), describeMachine(gpuInfo()), m_redraws) {
  applyTheme(QSettings().value("theme").toString() != "light");
  setWindowIcon(icon("logo"));
  setWindowTitle("Voxelscope");
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  m_workspace = new NormalsWorkspace(m_session, m_view);
  m_recent = new RecentFiles(this);
  m_export = new ExportMenu(this, m_session, *m_workspace);
  JobQueue* saving = &m_export->jobs();
  setCentralWidget(m_workspace);
  buildToolBar();

  QAction* cancel = addAction(icon("close"), "Cancel", QKeySequence(Qt::Key_Escape), this,
                              [this, saving] { saving->busy() ? saving->cancel() : m_session.cancel(); });
  cancel->setToolTip("Stop the work in progress (Esc)");
  addAction("Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  setStatusBar(m_status = new StatusBar(m_session.machine(), cancel));
  for (const JobQueue* jobs : {&m_session.jobs(), saving})
    connect(jobs, &JobQueue::progressed, m_status, &StatusBar::setProgress);
  connect(saving, &JobQueue::busyChanged, this, &MainWindow::showState);
  connect(saving, &JobQueue::failed, m_workspace, &NormalsWorkspace::showError);
  connect(m_export, &ExportMenu::finished, this,
          [this](const QString& message) { m_status->showMessage(message, 5000); });
  connect(m_export, &ExportMenu::studySaved, this,
          [this](const QString& path) { remember({path.toStdString()}); });
  connect(&m_session, &NormalsSession::stateChanged, this, &MainWindow::showState);
  connect(&m_session, &NormalsSession::opened, this, &MainWindow::remember);
  connect(&m_session, &NormalsSession::inputChanged, this, [this] {
    setWindowTitle(toQt(m_session.input().cloud->name()).replace("[*]", "[*][*]") + " – Voxelscope");
  });
  connect(m_recent, &RecentFiles::folderWanted, this, [this] {
    askForFolder(this, "Open a folder of sweeps", [this](const QString& folder) { open({folder}); });
  });
  connect(m_recent, &RecentFiles::chosen, this, &MainWindow::open);

  setMinimumSize(940, 560);
  resize(QSize(1680, 960).boundedTo(screen()->availableSize()));
  showState();
}

// These use this window's members, which would otherwise be destroyed before them.
MainWindow::~MainWindow() {
  delete m_export;
  delete m_workspace;
}

void MainWindow::buildToolBar() {
  QToolBar* bar = addToolBar("Main");
  bar->setMovable(false);
  bar->setIconSize({17, 17});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  QToolButton* open =
      addButton(bar, "open", "Open",
                "Open a study, or point clouds to merge. The arrow has recent files and folders of sweeps",
                QKeySequence::Open);
  attachMenu(open, m_recent, QToolButton::MenuButtonPopup);
  connect(open->defaultAction(), &QAction::triggered, this, [this] {
    QStringList patterns{"*" + toQt(kStudyExtension)};
    for (const std::string& extension : cloudExtensions()) patterns << "*" + toQt(extension);
    askForFiles(this, "Open", QString("Point clouds and studies (%1)").arg(patterns.join(' ')),
                [this](const QStringList& paths) { MainWindow::open(paths); });
  });
  attachMenu(addButton(bar, "samples", "Samples", "Open a simulated scan"), makeSampleMenu());
  bar->addSeparator();
  bar->addWidget(makeLabel("Normals", "workspace"));
  auto* spacer = new QWidget;
  spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
  bar->addWidget(spacer);

  QToolButton* run =
      addButton(bar, "run", "Run", "Compute and time sides A and B again", QKeySequence("Ctrl+R"));
  run->setProperty("role", "primary");
  connect(run->defaultAction(), &QAction::triggered, &m_session, &NormalsSession::run);
  QToolButton* benchmark =
      addButton(bar, "benchmark", "Benchmark", "Time every available backend", QKeySequence("Ctrl+B"));
  connect(benchmark->defaultAction(), &QAction::triggered, &m_session, &NormalsSession::benchmark);
  attachMenu(addButton(bar, "export", "Export", "Save a study, the normals, a figure or a report"), m_export);
  bar->addSeparator();
  attachMenu(addButton(bar, "view", "View", "Standard views, axes and scale bar"),
             makeViewMenu(m_view, this));
  connect(addButton(bar, "theme", "Theme", "Switch between dark and light")->defaultAction(),
          &QAction::triggered, this, [] {
            applyTheme(!theme().dark);
            QSettings().setValue("theme", theme().dark ? "dark" : "light");
          });
}

QMenu* MainWindow::makeSampleMenu() {
  auto* menu = new QMenu(this);
  for (const SampleInfo& sample : builtInSamples()) {
    menu->addAction(toQt(sample.defaults.name + ": " + sample.description), this,
                    [this, name = toQt(sampleName(sample.defaults))] { open({name}); });
  }
  menu->addSeparator();
  menu->addAction("With a point count and noise…", this, [this] {
    auto* dialog = new SampleDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &SampleDialog::chosen, this, [this](const QString& name) { open({name}); });
    dialog->open();
  });
  return menu;
}

void MainWindow::open(const QStringList& inputs) {
  std::vector<std::string> names;
  for (const QString& input : inputs) names.push_back(input.toStdString());
  m_workspace->showError({});
  m_session.open(names);
}

bool MainWindow::settled() const {
  return !m_session.jobs().busy() && !m_export->jobs().busy() && !m_workspace->busy();
}

QString MainWindow::error() const {
  return m_workspace->error();
}

void MainWindow::remember(const std::vector<std::string>& names) {
  QStringList paths;
  for (const std::string& name : names) {
    if (!isSampleName(name)) paths << QFileInfo(QDir::cleanPath(toQt(name))).absoluteFilePath();
  }
  if (!paths.isEmpty()) m_recent->remember(paths);
}

void MainWindow::showState() {
  const NormalsRun* a = m_session.report()->run(0);
  m_status->setBusy(m_session.jobs().busy() || m_export->jobs().busy());
  m_status->setSummary(a != nullptr ? toQt(resultSummary(*a->result)) : QString());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!m_export->jobs().busy()) return event->accept();
  // Closing would abandon the file. If saving fails, the window stays to say so.
  event->ignore();
  m_workspace->showError({});
  m_status->showMessage("Closing once the file is saved");
  connect(
      &m_export->jobs(), &JobQueue::busyChanged, this,
      [this] {
        m_status->clearMessage();
        if (error().isEmpty()) close();
      },
      Qt::SingleShotConnection);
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
