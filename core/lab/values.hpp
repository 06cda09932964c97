#pragma once

#include "core/lab/exercise.hpp"
#include "core/lab/trial.hpp"

namespace voxelscope {

/// A kernel's arguments before it runs. The same size always gives the same bytes.
KernelValues makeValues(const Exercise& exercise, const ProblemSize& size);

/// An array of a kernel's, to read.
struct ValueView {
  ValueType type;
  const Buffer<std::uint8_t>& bytes;

  std::size_t elements() const { return bytes.size() / type.bytes(); }
  double at(std::size_t element, std::size_t component) const;
  /// Its components, with `separator` between them.
  std::string text(std::size_t element, std::string_view separator) const;
  bool isGarbage(std::size_t element) const;
  /// Whole numbers must be equal. See Exercise::tolerance.
  bool agreesAt(std::size_t element, const ValueView& expected, double tolerance) const;
};

/// A finding for the first output of the trial that is not as expected. Its line is 0 if no writer is known.
std::optional<Finding> findWrongValues(const Exercise& exercise, const Trial& trial);

/// Findings for the exercise's goals that the trial's counts miss.
Findings findMissedGoals(const Exercise& exercise, const Trial& trial);

}  // namespace voxelscope
