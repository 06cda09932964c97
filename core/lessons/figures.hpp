#pragma once

#include "core/report/table.hpp"

#include <map>

namespace voxelscope {

/// What a lesson can quote of a run, by name.
struct Figures {
  std::map<std::string, std::string> values = {};
  std::map<std::string, Table> tables = {};
};

struct FilledText {
  std::string markdown;
  /// The names that the figures lack.
  std::vector<std::string> missing = {};
};

/// Replaces each {name}. A value stays text, whatever it holds.
FilledText fillIn(std::string_view markdown, const Figures& figures, std::string_view otherwise);

}  // namespace voxelscope
