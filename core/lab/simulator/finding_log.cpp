#include "core/lab/simulator/finding_log.hpp"

#include "core/base/text.hpp"

namespace voxelscope::simulator {

void FindingLog::add(Finding::Kind kind, Party party, std::optional<Party> other,
                     const std::function<std::string()>& describe) {
  const int otherLine = other ? other->line : 0;
  const std::tuple key(kind, std::min(party.line, otherLine), std::max(party.line, otherLine));
  auto entry = m_entries.find(key);
  if (entry == m_entries.end())
    entry = m_entries.emplace(key, Entry{{kind, party.line, describe(), otherLine}}).first;
  // Either of two lines may come first in a race.
  if (other && party.line != entry->second.finding.line) std::swap(party, *other);
  entry->second.threads.insert(party.thread);
  if (other) entry->second.otherThreads.insert(other->thread);
}

Findings FindingLog::findings() const {
  const auto firstOf = [](const std::set<std::uint32_t>& threads) {
    const auto count = static_cast<std::ptrdiff_t>(std::min(threads.size(), Finding::kMostThreads));
    return std::vector(threads.begin(), std::next(threads.begin(), count));
  };
  Findings all;
  for (const auto& [key, entry] : m_entries) {
    Finding& finding = all.emplace_back(entry.finding);
    finding.threads = firstOf(entry.threads);
    finding.otherThreads = firstOf(entry.otherThreads);
    if (entry.threads.size() > 1)
      finding.message += " It happens to " + formatCount(entry.threads.size(), "thread") + ".";
  }
  return all;
}

}  // namespace voxelscope::simulator
