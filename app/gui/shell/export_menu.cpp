#include "app/gui/shell/export_menu.hpp"

#include "app/gui/shell/figure_dialog.hpp"
#include "app/gui/shell/file_dialogs.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/report/chrome_trace.hpp"
#include "core/study/study_file.hpp"
#include "widgets/charts/timing_card.hpp"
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

FileWriter traceWriter(const Workspace& workspace) {
  return [sides = timedSides(workspace.timingRows()), machine = *workspace.measuredOn(),
          input = workspace.inputName()](const std::string& path, const Task&) {
    if (!hasExtension(path, ".json")) throw UsageError(path + ": a trace is saved as .json");
    saveText(path, chromeTrace(sides, machine, input));
  };
}

}  // namespace

void saveImage(const QImage& image, const std::string& path) {
  const QByteArray format = QFileInfo(toQt(path)).suffix().toLower().toUtf8();
  const std::string bytes = encoded(image, format.isEmpty() ? "png" : format);
  if (bytes.empty()) throw Error(path + ": pictures are saved as .png or .jpg");
  saveText(path, bytes);
}

ExportMenu::ExportMenu(Workspace& workspace, JobQueue& saving)
    : QMenu("Export", &workspace), m_workspace(workspace), m_saving(saving) {
  const auto pictureWriter = [](const QImage& image) -> FileWriter {
    return [image](const std::string& path, const Task&) { saveImage(image, path); };
  };
  const auto pageWriter = [&workspace](const QImage& figure) -> FileWriter {
    return [page = workspace.page(), figure](const std::string& path, const Task&) {
      savePage(page(), path, figure.isNull() ? "" : encoded(figure, "png"));
    };
  };
  addSaver({"Save the study…",
            QKeySequence::Save,
            "study",
            {"Voxelscope study (*.vxs)"},
            [&workspace] { return workspace.studyWriter(); }},
           Keeps::Everything);
  addSeparator();
  for (const Export& kind : workspace.dataExports()) addSaver(kind, Keeps::Settings);
  addSaver({"The timeline, as a Chrome trace…",
            {},
            "trace",
            {"Trace (*.json)"},
            [&workspace] { return traceWriter(workspace); },
            [&workspace] { return !timedSides(workspace.timingRows()).empty(); }});
  addSaver(
      {"A figure with legends…", {}, "figure", {"PNG (*.png)", "JPEG (*.jpg)"}, [&workspace, pictureWriter] {
         return pictureWriter(workspace.figure(kFigureScale));
       }});
  addPartSaver();
  addSaver({"A report…", {}, "report", {"HTML (*.html)"}, [&workspace, pageWriter] {
              return pageWriter(workspace.figure(kReportFigureScale));
            }});
  addSaver({"The tables…", {}, "tables", {"CSV (*.csv)", "Markdown (*.md)"}, [pageWriter] {
              return pageWriter({});
            }});
  addSaver({"A picture of the window…", {}, "voxelscope", {"PNG (*.png)"}, [&workspace, pictureWriter] {
              return pictureWriter(workspace.window()->grab().toImage());
            }});
  addSeparator();
  addCopier("Copy as command", QKeySequence("Ctrl+Shift+C"), [&workspace] { return workspace.command(); });
  addCopier("Copy the tables as Markdown", {}, [&workspace] { return markdownText(workspace.tables()); });
  workspace.addActions(actions());
}

void ExportMenu::save(const QString& path, const FileWriter& write, Keeps keeps) {
  m_workspace.showError({});
  m_saving.submit([this, path, keeps, write, inputs = m_workspace.filesInUse(),
                   keep = m_workspace.keeperOfWork(keeps == Keeps::Everything),
                   &redraws = m_workspace.view().redraws()](const Job& job) {
    const RedrawWatch::Busy busy(redraws);
    refuseToOverwrite(path.toStdString(), inputs);
    write(path.toStdString(), job.task);
    job.deliver([this, path, keeps, keep] {
      if (keeps != Keeps::Nothing) keep();
      emit finished("Saved " + path);
      if (isStudyName(path.toStdString())) emit studySaved(path);
    });
  });
}

void ExportMenu::addPartSaver() {
  const auto askForName = [this](const FigurePart& part, const FigureLook& look) {
    const QStringList filters =
        part.isChart ? QStringList{"SVG (*.svg)", "PDF (*.pdf)", "PNG (*.png)"} : QStringList{"PNG (*.png)"};
    askWhereToSave(m_workspace.window(), part.isChart ? "chart" : "pane", filters,
                   [this, part, look](const QString& path) {
                     std::string bytes;
                     const std::string refusal =
                         refusalOf([&] { bytes = figureFile(part, look, path.toStdString()); });
                     if (!refusal.empty()) return m_workspace.showError(toQt(refusal));
                     save(
                         path, [bytes](const std::string& target, const Task&) { saveText(target, bytes); },
                         Keeps::Nothing);
                   });
  };
  enableWhen(
      addAction("One pane or chart…", this, [this, askForName] { askForFigure(m_workspace, askForName); }),
      [] { return true; });
}

void ExportMenu::addSaver(const Export& kind, Keeps keeps) {
  QAction* action = addAction(kind.text, kind.shortcut, this, [this, kind, keeps] {
    askWhereToSave(m_workspace.window(), kind.name, kind.filtersNow ? kind.filtersNow() : kind.filters,
                   [this, kind, keeps](const QString& path) { save(path, kind.capture(), keeps); });
  });
  action->setObjectName(kind.name);
  connect(&m_workspace, &Workspace::exportWanted, action, [action](const QString& name) {
    if (name == action->objectName()) action->trigger();
  });
  enableWhen(action, kind.ready);
}

void ExportMenu::addCopier(const QString& text, const QKeySequence& shortcut,
                           const std::function<std::string()>& capture) {
  const auto copy = [this, capture] {
    QApplication::clipboard()->setText(toQt(capture()));
    emit finished("Copied");
  };
  enableWhen(addAction(text, shortcut, this, copy), [] { return true; });
}

void ExportMenu::enableWhen(QAction* action, const std::function<bool()>& ready) {
  const auto show = [this, action, ready] {
    action->setEnabled(!m_saving.busy() && !m_workspace.inputName().empty() && ready());
  };
  connect(&m_workspace, &Workspace::stateChanged, action, show);
  connect(&m_saving, &JobQueue::busyChanged, action, show);
  show();
}

}  // namespace voxelscope
