#pragma once

#include "core/display/warp_access.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace voxelscope {

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  /// The place of the nth element, where x varies fastest.
  Dim3 placeOf(std::uint64_t n) const {
    return {static_cast<std::uint32_t>(n % x), static_cast<std::uint32_t>(n / x % y),
            static_cast<std::uint32_t>(n / x / y)};
  }
  /// "16 x 16". Trailing ones are left out.
  std::string text(std::string_view separator = " x ") const;

  friend bool operator==(Dim3, Dim3) = default;
};

/// Reads "256", "16x16" or "8, 8, 4". Throws UsageError, which calls the value `what`.
Dim3 parseDim3(std::string_view text, const std::string& what);

inline constexpr std::uint32_t kMostSharedBytes = 48 * 1024;

struct Launch {
  Dim3 grid;
  Dim3 block;
  /// Of `extern __shared__` memory.
  std::uint32_t sharedBytes = 0;

  std::uint64_t threads() const { return grid.count() * block.count(); }
  /// "thread (3, 0) of block (1, 2)". Threads are numbered block after block.
  std::string threadName(std::uint64_t thread) const;
  /// "6 x 4 blocks of 16 x 16".
  std::string text() const;
};

/// What is asked of a launch. What is left out comes from the exercise.
struct LaunchChoice {
  std::optional<Dim3> block = {};
  std::optional<Dim3> grid = {};
  /// How many items each thread takes, where the grid is worked out to cover them.
  std::optional<Dim3> items = {};
  std::optional<std::uint32_t> sharedBytes = {};

  /// This one, with its gaps filled from `usual`.
  LaunchChoice over(const LaunchChoice& usual) const;
  /// Throws UsageError for what no GPU would launch.
  void validate() const;

  friend bool operator==(const LaunchChoice&, const LaunchChoice&) = default;
};

/// The line `#pragma lab block(32, 8) grid(120) items(1, 4) shared(4096)` of a kernel's source.
struct LaunchPragma {
  /// From 1. It is 0 if the source has none.
  int line = 0;
  std::string clauses = {};
  /// The comments on its line.
  std::string before = {};
  std::string after = {};

  static LaunchPragma in(std::string_view source);
  /// The line with these clauses in place of its own. A choice of nothing leaves its comments alone.
  std::string lineFor(const LaunchChoice& choice) const;

  /// Throws UsageError if it cannot be read. The choice may still be one that no GPU launches.
  LaunchChoice choice() const;
};

}  // namespace voxelscope
