#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/lab/course.hpp"
#include "core/lab/report.hpp"

#include <QFileSystemWatcher>
#include <QTimer>

namespace voxelscope {

/// The exercise that was last on show. With a slash and a name after it, that exercise.
inline constexpr const char* kLabSample = "sample:lab";

/// That, a kernel's file or an exercise's folder.
bool isLabInput(const std::string& name);

/// The exercise, the kernel's text and what became of it. Only run() runs anything, and after it a save of
/// the file that is being followed.
class LabState : public QObject {
  Q_OBJECT
public:
  explicit LabState(Machine machine);
  ~LabState() override;

  /// Throws Error, and then what was open stays.
  void open(const std::string& name);
  /// Shows the user's draft of it, or its starter.
  void start(const ExercisePtr& exercise);
  /// The text becomes the user's draft, and is saved within a moment.
  void edit(const std::string& source);
  void run();
  void cancel() { m_jobs.cancel(); }

  const Course& course() const { return m_course; }
  /// Null until something is open.
  const ExercisePtr& exercise() const { return m_exercise; }
  const std::string& source() const { return m_source; }
  /// The file or the study that the text came from. Empty for a draft.
  const std::string& origin() const { return m_origin; }
  bool followsFile() const { return m_follows; }
  /// Of the last run, which may be of earlier text. Null if there has been none.
  const LabReportPtr& report() const { return m_report; }
  bool reportIsCurrent() const { return m_report && m_report->job.source == m_source; }
  /// That report if it is current, and otherwise one with no results.
  LabReport currentReport() const;
  const JobQueue& jobs() const { return m_jobs; }
  /// Sentences on the course, the draft and the last run.
  std::vector<std::string> warnings() const;
  /// Returns whether all that was typed is on disk.
  bool saveDraftNow();

signals:
  /// The exercise or the whole text, by anything but edit().
  void replaced(bool sameExercise);
  void changed();
  void reported();
  void failed(const QString& reason);

private:
  void show(const ExercisePtr& exercise, std::string source, std::string origin, LabReportPtr report);
  void openFile(const std::string& path);
  void readFileAgain();
  void takeReport(const LabReportPtr& report);

  Machine m_machine;
  Course m_course;
  ExercisePtr m_exercise;
  std::string m_source;
  std::string m_origin;
  std::string m_notice;
  LabReportPtr m_report;
  bool m_follows = false;
  /// The user has run the text that is on show, or an earlier state of its file.
  bool m_trusted = false;
  bool m_unsaved = false;
  bool m_warnedOfLoss = false;
  /// The draft on disk is other work than the text on show.
  bool m_displacesDraft = false;
  QTimer m_saveSoon;
  QTimer m_readSoon;
  QFileSystemWatcher m_watcher;
  JobQueue m_jobs{JobQueue::Kind::Timed};
};

}  // namespace voxelscope
