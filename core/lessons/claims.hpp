#pragma once

#include "core/lessons/figures.hpp"

#include <optional>

namespace voxelscope {

/// Something that a step's text says of its run, in a form that can be checked: "a.total > 3 * a.device".
struct Claim {
  struct Term {
    double factor = 1;
    /// A figure's name, a quantity such as "80%" or "2 ms", or text in quotes.
    std::string word;
  };

  /// As it was written.
  std::string text;
  /// It is about times, and so may not hold on another machine.
  bool timed = false;
  Term left = {};
  std::string relation = {};
  Term right = {};

  /// It compares the figures as they are shown. Nothing if one of them is missing, or is no number.
  std::optional<bool> holds(const Figures& figures) const;
};

/// Throws Error with the cause.
Claim parseClaim(std::string_view line);

}  // namespace voxelscope
