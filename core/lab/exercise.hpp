#pragma once

#include "core/lab/launch.hpp"

#include <array>
#include <map>
#include <memory>
#include <vector>

namespace voxelscope {

enum class LabScalar { Byte, Int, Unsigned, Long, UnsignedLong, Float, Double };

/// A type that a kernel's argument can have, or point to.
struct ValueType {
  std::string_view name;
  LabScalar scalar = LabScalar::Int;
  std::size_t components = 1;

  std::size_t scalarBytes() const;
  std::size_t bytes() const { return scalarBytes() * components; }
  bool isReal() const { return scalar == LabScalar::Float || scalar == LabScalar::Double; }
};

/// One size that a kernel is run at: a number for each of the exercise's names, such as width and height.
struct ProblemSize {
  std::vector<std::pair<std::string, std::uint32_t>> numbers;

  /// `word` is one of those names, or a number. Throws Error for anything else.
  double valueOf(const std::string& word) const;
  /// "width 97, height 61".
  std::string text() const;
};

struct KernelArgument {
  enum class Role { Number, Input, Output };
  /// Ends are ascending indices, of which the last is `high`. Garbage is for outputs.
  enum class Fill { Random, Picture, Ends, Zeros, Garbage };

  std::string name;
  ValueType type;
  Role role = Role::Number;
  /// Words for ProblemSize::valueOf(), like the three below. The last axis varies fastest.
  std::vector<std::string> shape = {};
  Fill fill = Fill::Random;
  /// Random values are from `low` to just below `high`.
  std::string low = "0";
  std::string high = "100";
  /// A Number's.
  std::string value = {};

  std::size_t elements(const ProblemSize& size) const;
  /// "const uchar3*".
  std::string declaredType() const;
};

/// What a right kernel must reach besides, by the simulator's counts at the first size.
struct LabGoals {
  std::optional<double> sectorUse;
  std::optional<double> bankConflicts;
  std::optional<double> readsPerValue;
};

/// An exercise's files by name.
using ExerciseFiles = std::map<std::string, std::string>;

inline constexpr std::array kExerciseFiles{"exercise.yaml", "task.md",      "starter.cu",
                                           "solution.cu",   "reference.cu", "tuned.cu"};

struct Exercise {
  std::string name;
  /// What the rest was read from.
  ExerciseFiles files;
  /// Where its task's pictures are. Empty for one that is built in, or from a study.
  std::string folder = {};

  std::string title = {};
  /// Markdown.
  std::string task = {};
  std::vector<std::string> hints = {};

  std::string kernel = {};
  std::vector<KernelArgument> arguments = {};
  LaunchChoice launch = {};
  /// What the grid covers along x, y and z.
  std::vector<std::string> covers = {};
  /// The first is the one on show, and the rest are awkward.
  std::vector<ProblemSize> sizes = {};
  ProblemSize timedSize = {};
  /// Of a real value, as a share of the expected one or of 1, whichever is larger.
  double tolerance = 0;
  LabGoals goals = {};

  const std::string& starter() const { return files.at("starter.cu"); }
  const std::string& solution() const { return files.at("solution.cu"); }
  const std::string& reference() const { return files.at("reference.cu"); }
  /// Empty if there is none.
  std::string tuned() const { return files.contains("tuned.cu") ? files.at("tuned.cu") : ""; }

  /// "const int* values, int* total, int count".
  std::string parameterList() const;
  /// "__global__ void sum(...)".
  std::string signature() const;
  Launch launchAt(const ProblemSize& size, const LaunchChoice& choice) const;
};

using ExercisePtr = std::shared_ptr<const Exercise>;

/// Throws Error naming the file within the exercise, and the cause.
Exercise parseExercise(const std::string& name, ExerciseFiles files);

}  // namespace voxelscope
