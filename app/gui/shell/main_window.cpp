#include "app/gui/shell/main_window.hpp"

#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/recent_files.hpp"
#include "app/gui/shell/sample_dialog.hpp"
#include "app/gui/shell/status_bar.hpp"
#include "app/gui/shell/view_menu.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/normals_writer.hpp"
#include "core/io/open_cloud.hpp"
#include "core/samples/samples.hpp"
#include "kernels/gpu.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/theme/icons.hpp"
#include "widgets/theme/theme.hpp"

#include <QBuffer>
#include <QDragEnterEvent>
#include <QFileDialog>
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
  setCentralWidget(m_workspace);
  buildToolBar();

  QAction* cancel = addAction(icon("close"), "Cancel", QKeySequence(Qt::Key_Escape), this,
                              [this] { m_saving.busy() ? m_saving.cancel() : m_session.cancel(); });
  cancel->setToolTip("Stop the work in progress (Esc)");
  addAction("Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
  setStatusBar(m_status = new StatusBar(m_session.machine(), cancel));
  for (const JobQueue* jobs : {&m_session.jobs(), static_cast<const JobQueue*>(&m_saving)})
    connect(jobs, &JobQueue::progressed, m_status, &StatusBar::setProgress);
  connect(&m_saving, &JobQueue::busyChanged, this, &MainWindow::showState);
  connect(&m_saving, &JobQueue::failed, m_workspace, &NormalsWorkspace::showError);
  connect(&m_session, &NormalsSession::stateChanged, this, &MainWindow::showState);
  connect(&m_session, &NormalsSession::inputChanged, this, &MainWindow::showInput);
  connect(m_recent, &RecentFiles::chosen, this, &MainWindow::open);

  setMinimumSize(940, 560);
  resize(QSize(1680, 960).boundedTo(screen()->availableSize()));
  showState();
}

// The workspace uses this window's members, which would otherwise be destroyed before it.
MainWindow::~MainWindow() {
  delete m_workspace;
}

void MainWindow::buildToolBar() {
  QToolBar* bar = addToolBar("Main");
  bar->setMovable(false);
  bar->setIconSize({17, 17});
  bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  QToolButton* open =
      addButton(bar, "open", "Open", "Open point clouds; several are merged. The arrow lists recent files",
                QKeySequence::Open);
  attachMenu(open, m_recent, QToolButton::MenuButtonPopup);
  connect(open->defaultAction(), &QAction::triggered, this, &MainWindow::askForFiles);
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
  attachMenu(addButton(bar, "export", "Export", "Save the normals or a picture"), makeExportMenu());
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

QMenu* MainWindow::makeExportMenu() {
  auto* menu = new QMenu(this);
  m_saveNormals = menu->addAction("Side A's normals…", QKeySequence::Save, this, [this] {
    askWhereToSave("normals", {"PCD (*.pcd)", "PLY (*.ply)", "CSV (*.csv)"},
                   [this](const QString& path) { saveNormalsOfA(path); });
  });
  menu->addAction("A picture of the window…", this, [this] {
    askWhereToSave("voxelscope", {"PNG (*.png)"}, [this](const QString& path) { savePicture(path); });
  });
  addActions(menu->actions());
  return menu;
}

void MainWindow::open(const QStringList& inputs) {
  std::vector<std::string> names;
  for (const QString& input : inputs) names.push_back(input.toStdString());
  m_workspace->showError({});
  m_session.open(names);
}

void MainWindow::askForFiles() {
  QStringList patterns;
  for (const std::string& extension : cloudExtensions()) patterns << "*" + toQt(extension);
  auto* dialog = new QFileDialog(this, "Open point clouds", RecentFiles::lastFolder(),
                                 QString("Point clouds (%1);;All files (*)").arg(patterns.join(' ')));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFiles);
  connect(dialog, &QFileDialog::filesSelected, this, &MainWindow::open);
  dialog->open();
}

void MainWindow::askWhereToSave(const QString& name, const QStringList& filters,
                                const std::function<void(const QString&)>& save) {
  auto* dialog = new QFileDialog(this, "Save", RecentFiles::lastFolder());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setNameFilters(filters);
  const auto useSuffixOf = [dialog](const QString& filter) {
    dialog->setDefaultSuffix(filter.section("*.", 1).chopped(1));
  };
  useSuffixOf(filters.first());
  dialog->selectFile(name);
  connect(dialog, &QFileDialog::filterSelected, this, useSuffixOf);
  connect(dialog, &QFileDialog::fileSelected, this, [this, save](const QString& path) {
    try {
      save(path);
    } catch (const Error& failure) {
      m_workspace->showError(failure.what());
    }
  });
  dialog->open();
}

void MainWindow::saveNormalsOfA(const QString& path) {
  const NormalsRun* a = m_session.runOfA();
  if (a == nullptr) throw Error("Side A has no result to save yet.");
  m_saving.submit([this, result = a->result, path](const Job& job) {
    const RedrawWatch::Busy busy(m_redraws);
    saveNormals(*result, path.toStdString(), job.task);
    job.deliver([this, path] { m_status->showMessage("Saved " + path, 5000); });
  });
}

void MainWindow::savePicture(const QString& path) {
  QBuffer encoded;
  const QByteArray format = QFileInfo(path).suffix().toLower().toUtf8();
  if (!grab().save(&encoded, format.isEmpty() ? "png" : format.constData()))
    throw Error(path.toStdString() + ": pictures are saved as .png or .jpg");
  AtomicFile file(path.toStdString());
  file.write({encoded.data().constData(), static_cast<std::size_t>(encoded.size())});
  file.commit();
}

bool MainWindow::settled() const {
  return !m_session.jobs().busy() && !m_saving.busy() && !m_workspace->drawing();
}

QString MainWindow::error() const {
  return m_workspace->error();
}

void MainWindow::showInput() {
  const Cloud& cloud = *m_session.input().cloud;
  setWindowTitle(toQt(cloud.name()).replace("[*]", "[*][*]") + " – Voxelscope");
  QStringList paths;
  for (const CloudSource& source : cloud.sources) {
    if (!isSampleName(source.name)) paths << QFileInfo(toQt(source.name)).absoluteFilePath();
  }
  if (!paths.isEmpty()) m_recent->remember(paths);
}

void MainWindow::showState() {
  const NormalsRun* a = m_session.runOfA();
  m_status->setBusy(m_session.jobs().busy() || m_saving.busy());
  m_status->setSummary(a != nullptr ? toQt(resultSummary(*a->result)) : QString());
  m_saveNormals->setEnabled(a != nullptr && !m_saving.busy());
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!m_saving.busy()) return event->accept();
  // Closing would abandon the file. If saving fails, the window stays to say so.
  event->ignore();
  m_workspace->showError({});
  m_status->showMessage("Closing once the file is saved");
  connect(
      &m_saving, &JobQueue::busyChanged, this,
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
