#pragma once

#include "app/gui/jobs/job_queue.hpp"
#include "core/lessons/figures.hpp"
#include "core/report/page.hpp"
#include "core/timing/machine.hpp"
#include "widgets/scene/view_state.hpp"

#include <QWidget>
#include <set>

class QUndoStack;

namespace voxelscope {

class Banner;
class ElidedLabel;
class SequencePlayer;
class StateSignals;
class Tabs;
struct TimingRow;

using FileWriter = std::function<void(const std::string& path, const Task& task)>;

/// A kind of file that can be saved.
struct Export {
  QString text;
  QKeySequence shortcut;
  /// The file's name, to begin with.
  QString name;
  QStringList filters;
  /// Takes what will be saved, once the user has named the file. The writer runs on another thread.
  std::function<FileWriter()> capture;
  std::function<bool()> ready = [] { return true; };

  /// In place of `filters`, where they depend on what is open.
  std::function<QStringList()> filtersNow = {};
};

/// What the shell needs of a workspace, and the frame that all share: a sidebar, with errors and warnings
/// above the rest.
class Workspace : public QWidget {
  Q_OBJECT
public:
  /// If it fails, what was open stays.
  virtual void open(const std::vector<std::string>& names) = 0;
  virtual void run() = 0;
  virtual void benchmark() = 0;
  virtual void cancel() = 0;
  /// Puts all of the input back in view.
  virtual void fit();

  /// The queue of its loading and its timed work.
  virtual const JobQueue& jobs() const = 0;
  /// There is something for Cancel to stop.
  virtual bool working() const { return jobs().busy(); }
  /// Any work is under way, drawing included.
  virtual bool busy() const = 0;
  /// Until what it was asked to open has been read.
  virtual bool loading() const { return false; }
  /// Of its settings. Null where an editor has its own.
  virtual QUndoStack* undoStack() { return nullptr; }
  /// Whether any pane is in 3D.
  virtual bool hasScene() const { return true; }
  /// Then nothing but the user's own action may start a run.
  virtual bool runsUsersCode() const { return false; }
  /// For a clicker, where no lesson is on show. `step` is 1 or -1.
  virtual void turnPage(int /*step*/) {}
  /// What it takes from a folder or a recording.
  virtual FrameKind frameKind() const = 0;
  /// Empty until something is open.
  virtual std::string inputName() const = 0;
  /// The result in a line.
  virtual std::string summary() const = 0;
  /// For the View menu.
  virtual QStringList hints() const = 0;

  // These need something to be open.
  /// All that it has read, and may read again. No export may replace one.
  virtual std::vector<std::string> filesInUse() const = 0;
  virtual FileWriter studyWriter() const = 0;
  virtual std::vector<Export> dataExports() const = 0;
  virtual QImage figure(double scale) const = 0;
  /// It is written out on another thread.
  virtual std::function<Page()> page() const = 0;
  virtual std::vector<TitledTable> tables() const { return page()().tables; }
  virtual std::string command() const = 0;
  /// What a lesson can quote: the workspace's own, and then with the timings' too.
  virtual Figures figures() const { return {}; }
  Figures allFigures() const;

  /// As its timing card has them.
  const std::vector<TimingRow>& timingRows() const;
  /// What it was last asked to open, once that has loaded.
  const std::vector<std::string>& openedNames() const { return m_opened; }
  /// Null until something is open.
  const Machine* measuredOn() const { return m_measuredOn ? &*m_measuredOn : nullptr; }
  /// Whether closing would lose settings or results that were neither opened nor saved.
  virtual bool hasUnsavedWork() const;
  /// Call it as a file is being made, and what it returns once that is saved. Only a study holds results.
  std::function<void()> keeperOfWork(bool withResults);

  void showSidebar(bool shown);

  ViewState& view() { return m_view; }
  const ViewState& view() const { return m_view; }
  /// Empty clears it.
  void showError(const QString& message);
  QString error() const;

signals:
  void stateChanged();
  /// The user's own choice has loaded.
  void opened(const std::vector<std::string>& names);
  /// By the name of one of its exports.
  void exportWanted(const QString& name);
  /// The user wants to change how what is open is read.
  void layoutWanted();

protected:
  explicit Workspace(RedrawWatch& redraws);

  void keyPressEvent(QKeyEvent* event) override;

  /// Text that changes with the settings, and a text for each result that running again would not bring back.
  virtual std::string settingsInHand() const { return command(); }
  virtual std::vector<std::string> resultsInHand() const { return {}; }
  /// Settings that were only tried on a sample are not worth asking about.
  virtual bool isThrowaway() const;

  void setBody(QWidget* body);
  /// Passes on what was opened, and shows failures until the request changes.
  void follow(const StateSignals& state, const JobQueue& jobs);
  /// Brings up the stages of the timing card.
  void showTimings();
  /// Adds the panel to the results, and the button that calls `pin`. Returns the tab's number.
  int addHistoryTab(QWidget* panel, const std::function<void()>& pin);
  /// The timeline, under the body, and the tab of the frames' figures. Both show only while there are frames.
  void addSequence(SequencePlayer& player);
  /// For an input that has changed without being opened.
  void setOpenedNames(std::vector<std::string> names) { m_opened = std::move(names); }
  /// Among the results.
  void addKernelTab(std::string_view workspace);
  /// For a destructor to call, since the panels use members that would otherwise be destroyed first.
  void deletePanels();
  void setWarnings(const std::vector<std::string>& warnings);
  /// A button beside the warnings; empty text removes it.
  void setRemedy(const QString& text, std::function<void()> action);
  /// The same beside the error.
  void setErrorRemedy(const QString& text, std::function<void()> action);
  bool showsWarnings() const;
  /// Names the machine beside the results, unless it is this one.
  void showOrigin(const Machine* measuredOn, const Machine& here);

  Tabs& sidebar() const { return *m_sidebar; }
  Tabs& results() const { return *m_results; }
  /// Beside the results' tabs.
  void addToCorner(QWidget* widget);

private:
  /// What opening brought is no work of the user's.
  void keepWhatOpens();

  ViewState m_view;
  std::string m_keptSettings;
  std::set<std::string> m_keptResults;
  std::optional<Machine> m_measuredOn;
  std::vector<std::string> m_opened;
  Banner* m_error;
  Banner* m_warnings;
  Tabs* m_sidebar;
  Tabs* m_results;
  ElidedLabel* m_origin;
  QWidget* m_main;
};

}  // namespace voxelscope
