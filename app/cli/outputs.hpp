#pragma once

#include "app/cli/command.hpp"
#include "core/display/still.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/drive/drive.hpp"
#include "core/normals/study/study.hpp"
#include "core/report/page.hpp"

namespace voxelscope {
struct SequenceReport;
}

// How a command ends: the files that it writes, what it prints, and its exit code.
namespace voxelscope::cli {

/// Nothing if no gate was judged, and empty if it passed.
using GateFailures = std::optional<std::vector<std::string>>;

/// Files to write besides what is printed.
class OutputOptions {
public:
  void addTo(CLI::App& command, bool withNormals);
  /// Before the work. None may replace one of `inputs`.
  void check(const std::vector<std::string>& inputs) const;
  /// Once the cloud is open. See checkNormalsFormat().
  std::string checkFormat(const Cloud& cloud, double voxel) const;
  /// This one, as the report should name it.
  Machine machine() const;
  bool any() const { return m_normals || m_study || m_document; }
  bool savesStudy() const { return m_study.has_value(); }
  std::vector<std::optional<std::string>> paths() const { return {m_normals, m_study, m_document}; }
  void save(const Study& study) const;
  /// The pictures are drawn only for a report in HTML.
  void save(const std::function<void(const std::string& path)>& saveStudy, Page page,
            const std::function<std::vector<Still>()>& drawStills = {}, const GateFailures& gate = {}) const;

  /// For --sequence, whose report is its only file. The first comes before the work, and the second ends it.
  void checkSequence(const Drive& drive) const;
  ExitCode conclude(const SequenceReport& report, bool json) const;

private:
  std::optional<std::string> m_normals;
  std::optional<std::string> m_study;
  std::optional<std::string> m_document;
  bool m_recorded = false;
};

/// Throws UsageError if two of `outputs` are one file, or one is among `inputs`.
void checkOutputs(const std::vector<std::optional<std::string>>& outputs,
                  const std::vector<std::string>& inputs);

/// Throws UsageError unless the path, if there is one, has this extension and is none of `inputs`, and Error
/// if it cannot be written.
void checkOutput(const std::optional<std::string>& path, std::string_view extension,
                 const std::vector<std::string>& inputs = {});

/// Throws UsageError if one of `outputs` would replace a file within any of `inputs` that is a folder.
void protectFolders(const std::vector<std::optional<std::string>>& outputs,
                    const std::vector<std::string>& inputs);

/// Throws Error unless there is something to report: side A has answered, and no side's file is bad.
template <class Report>
void requireAnswer(const Report& report) {
  for (const auto& outcome : report.sides) {
    if (!outcome.refusal.empty() && outcome.side.isProgram()) throw Error(outcome.refusalSentence());
    if (!outcome.refusal.empty() && outcome.side.isFile()) throw Error(outcome.refusal);
  }
  if (report.run(0) == nullptr && !report.waitsFor(0))
    throw Error(report.inputName() + ": " + report.sides[0].refusalSentence());
}

/// The same for a call, which has no exit code to say that a side is missing.
template <class Report>
void requireAllAnswers(const Report& report) {
  if (const std::vector<std::string> refusals = report.refusals();
      !refusals.empty() && report.gpuFault.empty())
    throw Error(refusals.front());
}

/// Prints a command's output and warnings, and gives its exit code. `complete` says that all which was asked
/// for was done.
ExitCode conclude(const std::string& output, bool json, const std::vector<std::string>& warnings,
                  bool complete, const GateFailures& gateFailures);

template <class Report>
ExitCode conclude(const Report& report, const std::string& output, bool json) {
  return conclude(output, json, report.warnings(), report.refusals().empty(), report.gateFailures);
}

}  // namespace voxelscope::cli
