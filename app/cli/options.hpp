#pragma once

#include "app/cli/calls.hpp"
#include "app/cli/import_options.hpp"
#include "app/cli/parameter_options.hpp"
#include "core/base/parallel.hpp"
#include "core/display/still.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/drive/drive.hpp"
#include "core/normals/study/study.hpp"
#include "core/report/page.hpp"

namespace voxelscope {
struct SequenceReport;
}

// Groups of options that several commands take.
namespace voxelscope::cli {

/// What was given of one side's settings.
class SettingsOptions {
public:
  enum class Role { SideA, SideB, Sweep };

  /// For a sweep each number may be a list.
  void addTo(CLI::App& command, Role role);

  /// Throws UsageError for a value that is wrong whatever the data.
  void check() const;
  /// Throws UsageError for a parameter that none of `methods` uses, rather than ignore it.
  void requireUsedBy(const std::vector<Method>& methods) const;

  bool any() const;
  bool choosesFit() const { return m_choices.any(); }
  const std::vector<double>& values(const NormalsParameter& parameter) const;
  Method methodOr(Method fallback) const { return over({.method = fallback}).method; }
  /// A sweep's, in the order given.
  std::vector<Method> methods() const { return m_methods.empty() ? std::vector{Method::Radius} : m_methods; }

  /// `base`, with what was given in its place; of a list, the middle value.
  NormalsSettings over(NormalsSettings base) const;
  /// The same over the suggested settings, where a voxel size or a radius alone brings the other with it.
  NormalsSettings overSuggested(const Input& input) const;

private:
  Role m_role = Role::SideA;
  std::array<std::vector<double>, kNormalsParameters.size()> m_values;
  ParameterOptions<NormalsSettings> m_choices;
  std::vector<Method> m_methods;
};

/// `filter` must outlive the parsing.
void addFilterOptions(CLI::App& command, PointFilter& filter);

struct TimingOptions {
  Repetition repetition;
  int threads = availableThreads();

  void addTo(CLI::App& command);
  /// A call wants its answer. It is repeated only for --iterations, or where the report would give a ratio to
  /// side B, since one cold run makes no fair one.
  void timeOnlyIfNeeded(const Side& b) { repetition.answerAlone = !repetition.iterations && !b.isBackend(); }
};

/// --gpu, which takes effect as it is parsed.
CLI::Option* addGpuOption(CLI::App& command);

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
            const std::function<std::vector<Still>()>& drawStills = {}) const;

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

inline constexpr const char* kGateGroup = "Accuracy gate, which exits with 3 if a limit is broken";

/// A limit of a gate, which may not be negative.
CLI::Option* addLimit(CLI::App& command, const std::string& flag, std::optional<double>& limit,
                      const std::string& help, const std::string& form);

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
                  bool complete, const std::optional<std::vector<std::string>>& gateFailures);

template <class Report>
ExitCode conclude(const Report& report, const std::string& output, bool json) {
  return conclude(output, json, report.warnings(), report.refusals().empty(), report.gateFailures);
}

/// Into pinned memory if a GPU will read it.
Input openFor(const std::vector<std::string>& names, bool gpu, const ImportChoices& import,
              const PointFilter& filter = {}, PointTable* table = nullptr, const Given& given = {});

/// A function that adds an option to a group of the help, with a name for its value.
inline auto adderTo(CLI::App& command) {
  return [&command](const char* group, const std::string& flag, auto& target, const char* type,
                    const std::string& help) {
    return command.add_option(flag, target, help)->type_name(type)->group(group);
  };
}

}  // namespace voxelscope::cli
