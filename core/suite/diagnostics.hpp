#pragma once

#include "core/base/task.hpp"
#include "core/timing/machine.hpp"

#include <vector>

// What a bug report needs to say of the machine.
namespace voxelscope {

struct Fact {
  std::string name;
  std::string value;
};

/// The hardware, the libraries and the optional programs. Looking for those can take a second.
std::vector<Fact> diagnose(const Machine& machine, const Task& task);

/// A line for each, as "name: value".
std::string factsText(const std::vector<Fact>& facts);
/// The reverse, for those of `names` alone.
std::vector<Fact> factsIn(std::string_view text, const std::vector<std::string>& names);
std::string factsJson(const Machine& machine, const std::vector<Fact>& facts);

}  // namespace voxelscope
