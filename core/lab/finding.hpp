#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace voxelscope {

/// Something that is wrong with a kernel.
struct Finding {
  /// Causes come before their effects. Slow is a goal of the exercise that a right kernel misses.
  enum class Kind { Compile, Timeout, OutOfBounds, Barrier, Race, Uninitialised, WrongValue, Slow };

  static constexpr std::size_t kMostThreads = 4096;

  Kind kind = Kind::Compile;
  /// From 1. What belongs to no one line is put on the kernel's first.
  int line = 0;
  std::string message;
  /// Of the other access in a race, or the other barrier. 0 if there is none.
  int otherLine = 0;
  /// Which of the exercise's sizes it was found at.
  std::size_t size = 0;
  /// Those that did it and those that they clashed with, as Launch numbers them.
  std::vector<std::uint32_t> threads = {};
  std::vector<std::uint32_t> otherThreads = {};

  std::string_view kindName() const {
    return std::array{"compile", "timeout",       "out-of-bounds", "barrier",
                      "race",    "uninitialised", "wrong-value",   "slow"}
        .at(static_cast<std::size_t>(kind));
  }
};

using Findings = std::vector<Finding>;

/// Adds those that say something new, and keeps all in order of kind.
void mergeFindings(Findings& all, const Findings& more);

}  // namespace voxelscope
