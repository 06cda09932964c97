#pragma once

#include "app/cli/calls.hpp"
#include "app/cli/import_options.hpp"
#include "app/cli/outputs.hpp"
#include "app/cli/parameter_options.hpp"
#include "core/base/parallel.hpp"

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

inline constexpr const char* kGateGroup = "Accuracy gate, which exits with 3 if a limit is broken";

/// A limit of a gate, which may not be negative.
CLI::Option* addLimit(CLI::App& command, const std::string& flag, std::optional<double>& limit,
                      const std::string& help, const std::string& form);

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
