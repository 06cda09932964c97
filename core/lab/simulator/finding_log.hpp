#pragma once

#include "core/lab/finding.hpp"

#include <functional>
#include <map>
#include <optional>
#include <set>

namespace voxelscope::simulator {

/// A thread at a line of the source.
struct Party {
  std::uint32_t thread;
  int line;
};

/// Gathers the threads that make one mistake into one finding, in the words of the first.
class FindingLog {
public:
  void add(Finding::Kind kind, Party party, std::optional<Party> other,
           const std::function<std::string()>& describe);
  Findings findings() const;

private:
  struct Entry {
    Finding finding;
    std::set<std::uint32_t> threads = {};
    std::set<std::uint32_t> otherThreads = {};
  };

  std::map<std::tuple<Finding::Kind, int, int>, Entry> m_entries;
};

}  // namespace voxelscope::simulator
