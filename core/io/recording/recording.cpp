#include "core/io/recording/recording.hpp"

#include "core/base/text.hpp"
#include "core/io/decompress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <utility>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

std::string lossText(const Loss& loss) {
  if (loss.messages == 0 && loss.bytes == 0)
    return "0 bytes of it are known to be lost, but it may have gone on";
  if (loss.messages == 0) return "at least " + formatCount(loss.bytes, "byte") + " of it are lost";
  return "at least " + formatCount(loss.messages, "message") +
         (loss.bytes > 0 ? " and " + formatCount(loss.bytes, "byte") + " are lost" : " cannot be read");
}

/// Text that changes when any of the files does.
std::string versionOf(const BagParts& parts) {
  std::string version = std::to_string(parts.messages.value_or(0));
  for (const std::string& file : parts.files) {
    for (const std::string& path : {file, file + "-wal"}) {
      std::error_code missing;
      version +=
          fmt::format("\n{}\n{} {}", fs::absolute(path, missing).string(), fs::file_size(path, missing),
                      fs::last_write_time(path, missing).time_since_epoch().count());
    }
  }
  return version;
}

}  // namespace

Recording::Recording(const BagParts& parts, const Task& task) : m_paths(parts.files) {
  std::map<std::tuple<std::string, std::string, TopicKind>, std::vector<Run>> runsByTopic;
  for (const std::string& path : parts.files) {
    const std::string failure = refusalOf([&] { m_files.push_back(openBagFile(path, task)); });
    if (!failure.empty() && parts.files.size() == 1) throw Error(failure);
    if (!failure.empty()) {
      m_warnings.push_back("its file " + nameOfFiles({path}) + " is left out: " + failure);
      continue;
    }
    m_files.back()->rest();
    for (const Channel& channel : m_files.back()->channels) {
      std::vector<Run>& runs = runsByTopic[{channel.topic, channel.type, channel.kind}];
      for (const MessageRun& run : channel.runs) {
        if (run.count > 0) runs.push_back({m_files.size() - 1, &channel, &run});
      }
    }
  }
  if (m_files.empty()) throw Error("none of its files can be read; " + m_warnings.at(0));
  const auto topicOf = [](const auto&... each) { return Topic{each...}; };
  for (auto& [key, runs] : runsByTopic) addTopic(std::apply(topicOf, key), std::move(runs));
  warnOfLosses(parts);
}

void Recording::addTopic(Topic topic, std::vector<Run> runs) {
  std::ranges::stable_sort(runs, {}, [](const Run& entry) { return entry.run->first; });
  std::vector<Group>& groups = m_indexes.emplace_back().groups;
  for (const Run& entry : runs) {
    if (groups.empty() || entry.run->first >= groups.back().last) groups.push_back({topic.messages, 0, {}});
    groups.back().last = std::max(groups.back().last, entry.run->last);
    groups.back().runs.push_back(entry);
    topic.messages += entry.run->count;
  }
  if (topic.kind == TopicKind::Other) groups = {};
  m_topics.push_back(std::move(topic));
}

void Recording::warnOfLosses(const BagParts& parts) {
  std::size_t whole = 0;
  for (const Topic& topic : m_topics) whole += topic.messages;
  if (!parts.missing.empty()) m_warnings.push_back("it lacks " + nameOfFiles(parts.missing));

  std::optional<Loss> sum;
  for (const auto& file : m_files) {
    if (!file->loss) continue;
    const Loss before = sum.value_or(Loss());
    sum = Loss{before.messages + file->loss->messages, before.bytes + file->loss->bytes};
  }
  const std::size_t listed = parts.messages.value_or(0);
  if (!sum && (m_warnings.empty() || listed <= whole)) return;
  const std::string lost = listed > whole ? fmt::format("lost: {} of the {} that metadata.yaml counts",
                                                        formatCount(listed - whole), formatCount(listed))
                                          : lossText(sum.value_or(Loss()));
  m_warnings.push_back(fmt::format("it {}. It gives {}; {}", sum ? "was cut off or damaged" : "is incomplete",
                                   formatCount(whole, "whole message"), lost));
}

const std::vector<Recording::Entry>& Recording::entriesOf(const Index& index, const Group& group) const {
  if (index.listed == &group) return index.entries;
  index.listed = nullptr;
  index.entries.clear();
  for (const Run& from : group.runs) {
    for (const MessagePlace& place : m_files[from.file]->list(*from.channel, *from.run))
      index.entries.push_back({place, &from});
  }
  std::ranges::stable_sort(index.entries, {}, [](const Entry& entry) { return entry.place.logged; });
  index.listed = &group;
  return index.entries;
}

const Recording::Entry& Recording::entryOf(const Topic& topic, std::size_t number) const {
  const Index& index = m_indexes.at(&topic - m_topics.data());
  if (number >= topic.messages || index.groups.empty())
    throw Error(fmt::format("its topic {} has no message {} to read", inQuotes(topic.name), number));
  const Group& group = *std::prev(std::ranges::upper_bound(index.groups, number, {}, &Group::firstNumber));
  return entriesOf(index, group).at(number - group.firstNumber);
}

Message Recording::read(const Topic& topic, std::size_t number) const {
  const std::scoped_lock lock(m_mutex);
  const Entry& entry = entryOf(topic, number);
  if (m_lastFile != entry.from->file) m_files[std::exchange(m_lastFile, entry.from->file)]->rest();
  Message message{m_files[m_lastFile]->read(entry.place), entry.from->channel->encoding == "cdr", topic.kind,
                  entry.place.logged};
  // ROS 2 can compress each message. CDR itself starts with a zero.
  if (message.cdr && message.bytes.starts_with("\x28\xB5\x2F\xFD")) {
    Unpacked unpacked = decompress(Codec::Zstd, message.bytes, kMostMessageBytes);
    if (!unpacked.whole) throw Error("it is damaged: a compressed message cannot be unpacked");
    message.bytes = std::move(unpacked.bytes);
  }
  return message;
}

Nanoseconds Recording::loggedAt(const Topic& topic, std::size_t number) const {
  const std::scoped_lock lock(m_mutex);
  return entryOf(topic, number).place.logged;
}

std::size_t Recording::firstFrom(const Topic& topic, Nanoseconds time) const {
  const std::scoped_lock lock(m_mutex);
  const Index& index = m_indexes.at(&topic - m_topics.data());
  const auto group = std::ranges::lower_bound(index.groups, time, {}, &Group::last);
  if (group == index.groups.end()) return topic.messages;
  const std::vector<Entry>& entries = entriesOf(index, *group);
  const auto found =
      std::ranges::lower_bound(entries, time, {}, [](const Entry& entry) { return entry.place.logged; });
  return group->firstNumber + static_cast<std::size_t>(found - entries.begin());
}

std::size_t Recording::nearestTo(const Topic& topic, Nanoseconds time) const {
  const std::size_t after = firstFrom(topic, time);
  if (after == 0) return 0;
  if (after == topic.messages) return after - 1;
  return loggedAt(topic, after) - time < time - loggedAt(topic, after - 1) ? after : after - 1;
}

RecordingPtr openRecording(const std::string& path, const Task& task) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Recording>> inUse;
  static RecordingPtr last;

  const BagParts parts = partsOfRecording(path);
  const std::string version = versionOf(parts);
  std::unique_lock lock(mutex);
  RecordingPtr recording = inUse[version].lock();
  if (!recording) {
    lock.unlock();
    recording = std::make_shared<const Recording>(parts, task);
    lock.lock();
    inUse[version] = recording;
  }
  last = recording;
  std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
  return recording;
}

}  // namespace voxelscope
