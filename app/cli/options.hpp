#pragma once

#include "app/cli/import_options.hpp"
#include "core/base/parallel.hpp"
#include "core/io/atomic_file.hpp"
#include "core/normals/study/study.hpp"
#include "core/report/page.hpp"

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
  bool choosesFit() const { return m_method || m_orientation; }
  const std::vector<double>& values(const NormalsParameter& parameter) const;
  Method methodOr(Method fallback) const { return m_method ? parseMethod(*m_method) : fallback; }

  /// `base`, with what was given in its place; of a list, the middle value.
  NormalsSettings over(NormalsSettings base) const;
  /// The same over the suggested settings, where a voxel size or a radius alone brings the other with it.
  NormalsSettings overSuggested(const Input& input) const;

private:
  Role m_role = Role::SideA;
  std::array<std::vector<double>, kNormalsParameters.size()> m_values;
  std::optional<std::string> m_method;
  std::optional<std::string> m_orientation;
};

struct TimingOptions {
  Repetition repetition;
  int threads = availableThreads();

  void addTo(CLI::App& command);
};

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
  void save(const Study& study) const;
  void save(const std::function<void(const std::string& path)>& saveStudy, const Page& page) const;

private:
  std::optional<std::string> m_normals;
  std::optional<std::string> m_study;
  std::optional<std::string> m_document;
  bool m_recorded = false;
};

/// Throws UsageError if two of `outputs` are one file, or one is among `inputs`.
void checkOutputs(const std::vector<std::optional<std::string>>& outputs,
                  const std::vector<std::string>& inputs);

/// Says what could not be done, after the rest has been reported.
ExitCode reportRefusals(const std::vector<std::string>& refusals);

/// Into pinned memory if a GPU will read it.
Input openFor(const std::vector<std::string>& names, bool gpu, const ImportChoices& import);

}  // namespace voxelscope::cli
