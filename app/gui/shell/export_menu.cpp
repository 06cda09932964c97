#include "app/gui/shell/export_menu.hpp"

#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/normals_writer.hpp"
#include "core/report/data_tables.hpp"
#include "core/report/document.hpp"
#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QBuffer>
#include <QClipboard>
#include <QFileInfo>

namespace voxelscope {
namespace {

constexpr double kFigureScale = 3;
constexpr double kReportFigureScale = 1.5;

/// Empty if the format is not one for pictures.
std::string encoded(const QImage& image, const QByteArray& format) {
  QBuffer buffer;
  return image.save(&buffer, format.constData()) ? buffer.data().toStdString() : "";
}

}  // namespace

void saveImage(const QImage& image, const std::string& path) {
  const QByteArray format = QFileInfo(toQt(path)).suffix().toLower().toUtf8();
  const std::string bytes = encoded(image, format.isEmpty() ? "png" : format);
  if (bytes.empty()) throw Error(path + ": pictures are saved as .png or .jpg");
  AtomicFile file(path);
  file.write(bytes);
  file.commit();
}

ExportMenu::ExportMenu(QWidget* window, const NormalsSession& session, const NormalsWorkspace& workspace)
    : QMenu(window), m_session(session) {
  addSaver("Save the study…", QKeySequence::Save, "study", {"Voxelscope study (*.vxs)"}, [&workspace] {
    return [study = workspace.study()](const std::string& path, const Task& task) {
      saveStudy(study, path, task);
    };
  });
  addSeparator();
  addSaver("Side A's normals…", QKeySequence("Ctrl+E"), "normals",
           {"PCD (*.pcd)", "PLY (*.ply)", "CSV (*.csv)"}, [&session] {
             return [report = session.report()](const std::string& path, const Task& task) {
               if (report->run(0) == nullptr) throw Error("Side A has no result to save yet.");
               saveNormals(*report->run(0)->result, path, task);
             };
           });
  addSaver("A figure with legends…", {}, "figure", {"PNG (*.png)", "JPEG (*.jpg)"}, [&workspace] {
    return [image = workspace.figure(kFigureScale)](const std::string& path, const Task&) {
      saveImage(image, path);
    };
  });
  addSaver("A report…", {}, "report", {"HTML (*.html)"}, [&workspace] {
    return [study = workspace.study(), image = workspace.figure(kReportFigureScale)](
               const std::string& path, const Task&) { saveDocument(study, path, encoded(image, "png")); };
  });
  addSaver("The tables…", {}, "tables", {"CSV (*.csv)", "Markdown (*.md)"}, [&workspace] {
    return [study = workspace.study()](const std::string& path, const Task&) { saveDocument(study, path); };
  });
  addSaver("A picture of the window…", {}, "voxelscope", {"PNG (*.png)"}, [window] {
    return
        [image = window->grab().toImage()](const std::string& path, const Task&) { saveImage(image, path); };
  });
  addSeparator();
  addCopier("Copy as command", QKeySequence("Ctrl+Shift+C"), [&workspace] { return workspace.command(); });
  addCopier("Copy the tables as Markdown", {},
            [&workspace] { return markdownText(studyTables(workspace.study())); });
  window->addActions(actions());

  connect(&session, &NormalsSession::stateChanged, this, &ExportMenu::showState);
  connect(&m_jobs, &JobQueue::busyChanged, this, &ExportMenu::showState);
  showState();
}

void ExportMenu::addSaver(const QString& text, const QKeySequence& shortcut, const QString& name,
                          const QStringList& filters, const std::function<Writer()>& capture) {
  const auto save = [this, capture](const QString& path) {
    m_jobs.submit([this, path, write = capture()](const Job& job) {
      const RedrawWatch::Busy busy(m_session.redraws());
      write(path.toStdString(), job.task);
      job.deliver([this, path] {
        emit finished("Saved " + path);
        if (isStudyName(path.toStdString())) emit studySaved(path);
      });
    });
  };
  addAction(text, shortcut, this, [this, name, filters, save] {
    askWhereToSave(parentWidget(), name, filters, save);
  })->setObjectName(name);
}

void ExportMenu::addCopier(const QString& text, const QKeySequence& shortcut,
                           const std::function<std::string()>& capture) {
  addAction(text, shortcut, this, [this, capture] {
    QApplication::clipboard()->setText(toQt(capture()));
    emit finished("Copied");
  });
}

void ExportMenu::showState() {
  const NormalsReport& report = *m_session.report();
  for (QAction* action : actions())
    action->setEnabled(!m_jobs.busy() && (action->objectName() == "normals" ? report.run(0) != nullptr
                                                                            : !report.sides.empty()));
}

}  // namespace voxelscope
