#include "app/gui/lab/lab_state.hpp"

#include "app/gui/lab/drafts.hpp"
#include "core/base/text.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/lab/study.hpp"
#include "core/study/study_file.hpp"
#include "kernels/lab_backends.hpp"
#include "widgets/theme/theme.hpp"

#include <QFileInfo>
#include <QSettings>

namespace voxelscope {
namespace {

constexpr const char* kLastExercise = "progress/last_exercise";

}  // namespace

bool isLabInput(const std::string& name) {
  return name.starts_with(kLabSample) || hasExtension(name, ".cu") || isExerciseFolder(name);
}

LabState::LabState(Machine machine) : m_machine(std::move(machine)) {
  for (const auto& [timer, ms] : {std::pair(&m_saveSoon, 250), {&m_readSoon, 60}}) {
    timer->setSingleShot(true);
    timer->setInterval(ms);
  }
  connect(&m_saveSoon, &QTimer::timeout, this, &LabState::saveDraftNow);
  connect(&m_readSoon, &QTimer::timeout, this, &LabState::readFileAgain);
  // Many editors save by renaming a new file over the old, which only its folder tells of.
  connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_readSoon, qOverload<>(&QTimer::start));
  connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_readSoon, qOverload<>(&QTimer::start));
  connect(&m_jobs, &JobQueue::busyChanged, this, &LabState::changed);
  connect(&m_jobs, &JobQueue::failed, this, &LabState::failed);
}

LabState::~LabState() {
  blockSignals(true);
  saveDraftNow();
}

void LabState::open(const std::string& name) {
  m_course = readCourse();
  if (isStudyName(name)) {
    const auto report = std::make_shared<const LabReport>(loadLabStudy(name));
    return show(report->job.exercise, report->job.source, name, report->checks.empty() ? nullptr : report);
  }
  if (name == kLabSample) {
    const std::string last = QSettings().value(kLastExercise).toString().toStdString();
    const auto found = std::ranges::find(m_course.exercises, last, &Exercise::name);
    return start(found != m_course.exercises.end() ? *found : m_course.exercises.front());
  }
  if (name.starts_with(kLabSample))
    return start(findExercise(name.substr(std::string_view(kLabSample).size() + 1)));
  if (isExerciseFolder(name)) return start(findExercise(name + "/"));
  openFile(name);
}

void LabState::start(const ExercisePtr& exercise) {
  saveDraftNow();
  std::optional<std::string> draft;
  const std::string failure = refusalOf([&] { draft = loadDraft(*exercise); });
  show(exercise, draft.value_or(exercise->starter()), {}, nullptr);
  m_displacesDraft = !failure.empty();
  QSettings().setValue(kLastExercise, toQt(exercise->name));
  if (!failure.empty()) emit failed(toQt(failure));
}

void LabState::openFile(const std::string& path) {
  const std::string source = readKernelSource(path);
  ExercisePtr exercise =
      m_exercise && lineOfKernel(source, m_exercise->kernel) > 0 ? m_exercise : exerciseFor(source, m_course);
  if (!exercise) exercise = m_exercise ? m_exercise : m_course.exercises.front();
  show(exercise, source, path, nullptr);
  m_follows = true;
  m_watcher.addPaths({toQt(path), QFileInfo(toQt(path)).absolutePath()});
  emit changed();
}

void LabState::show(const ExercisePtr& exercise, std::string source, std::string origin,
                    LabReportPtr report) {
  if (!saveDraftNow() && !std::exchange(m_warnedOfLoss, true))
    throw Error("What you typed cannot be saved, and would be lost. Copy it first, and then try again.");
  m_warnedOfLoss = m_unsaved = false;
  m_jobs.cancel();
  if (const QStringList watched = m_watcher.files() + m_watcher.directories(); !watched.isEmpty())
    m_watcher.removePaths(watched);
  m_exercise = exercise;
  m_source = std::move(source);
  m_origin = std::move(origin);
  m_report = std::move(report);
  m_notice.clear();
  m_follows = m_trusted = false;
  m_displacesDraft = !m_origin.empty();
  emit replaced(false);
  emit reported();
  emit changed();
}

void LabState::readFileAgain() {
  if (!m_follows || !QFileInfo::exists(toQt(m_origin))) return;
  m_watcher.addPath(toQt(m_origin));
  std::string source;
  const std::string failure = refusalOf([&] { source = readKernelSource(m_origin); });
  if (!failure.empty()) return emit failed(toQt(failure));
  if (source == std::exchange(m_source, source)) return;
  emit replaced(true);
  emit changed();
  if (m_trusted) run();
}

void LabState::edit(const std::string& source) {
  if (!m_exercise || source == std::exchange(m_source, source)) return;
  if (!m_origin.empty()) m_notice = "You are now editing a copy, and " + m_origin + " stays as it is.";
  m_origin.clear();
  m_follows = false;
  m_unsaved = true;
  if (!m_saveSoon.isActive()) m_saveSoon.start();
  emit changed();
}

bool LabState::saveDraftNow() {
  if (!m_unsaved) return true;
  const std::string failure = refusalOf([&] {
    const std::string aside = m_displacesDraft ? setDraftAside(*m_exercise) : "";
    m_displacesDraft = false;
    if (!aside.empty()) m_notice += " Your earlier work on this exercise is in " + aside + ".";
    saveDraft(*m_exercise, m_source);
  });
  m_unsaved = !failure.empty();
  if (m_unsaved) emit failed(toQt("Your edits are not being saved: " + failure));
  emit changed();
  return !m_unsaved;
}

LabReport LabState::currentReport() const {
  if (reportIsCurrent()) return *m_report;
  return {{m_machine}, {m_exercise, m_source}, m_follows ? m_origin : ""};
}

void LabState::run() {
  if (!m_exercise) return;
  saveDraftNow();
  m_trusted = true;
  m_jobs.submit([this, blank = LabReport{{m_machine}, {m_exercise, m_source}, m_follows ? m_origin : ""}](
                    const Job& job) {
    LabReport report = blank;
    answerLab(report, {}, job.task, [&] {
      job.deliver([this, answer = std::make_shared<const LabReport>(report)] { takeReport(answer); });
    });
    // Only now, since a GPU may fail what the simulator has passed.
    if (!report.passed()) return;
    job.deliver([this, exercise = report.job.exercise] {
      notePassed(*exercise);
      emit reported();
    });
  });
}

void LabState::takeReport(const LabReportPtr& report) {
  m_report = report;
  emit reported();
  emit changed();
}

std::vector<std::string> LabState::warnings() const {
  std::vector<std::string> all = m_course.refusals;
  if (!m_notice.empty()) all.emplace_back(trimmed(m_notice));
  if (m_report) std::ranges::copy(m_report->warnings(), std::back_inserter(all));
  return all;
}

}  // namespace voxelscope
