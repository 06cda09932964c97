#pragma once

#include "core/io/recording/bag_file.hpp"
#include "core/io/recording/bag_folder.hpp"

#include <mutex>

namespace voxelscope {

struct Topic {
  /// Both are the recording's own text, which may hold anything.
  std::string name;
  std::string type;
  TopicKind kind = TopicKind::Other;
  std::size_t messages = 0;
};

struct Message {
  std::string bytes;
  /// Otherwise it is in the serialisation of ROS 1.
  bool cdr = false;
  TopicKind kind = TopicKind::Other;
  Nanoseconds logged = 0;
};

/// A bag, in one file or several. Each topic's messages are numbered in the order in which they were logged.
/// Any thread may use it. Its errors and warnings give the cause; the caller adds the name.
class Recording {
public:
  Recording(const BagParts& parts, const Task& task);

  const std::string& format() const { return m_files.front()->format; }
  const std::vector<std::string>& paths() const { return m_paths; }
  const std::vector<std::string>& warnings() const { return m_warnings; }
  /// In the order of their names. The functions below take these very objects.
  const std::vector<Topic>& topics() const { return m_topics; }

  Message read(const Topic& topic, std::size_t number) const;
  Nanoseconds loggedAt(const Topic& topic, std::size_t number) const;
  /// The first message that was not logged before `time`, or else their count.
  std::size_t firstFrom(const Topic& topic, Nanoseconds time) const;
  /// The topic must have a message.
  std::size_t nearestTo(const Topic& topic, Nanoseconds time) const;

private:
  struct Run {
    std::size_t file;
    const Channel* channel;
    const MessageRun* run;
  };
  struct Entry {
    MessagePlace place;
    const Run* from;
  };
  /// Runs whose times overlap, and whose messages therefore have to be sorted together.
  struct Group {
    std::size_t firstNumber;
    Nanoseconds last;
    std::vector<Run> runs;
  };
  struct Index {
    std::vector<Group> groups;
    /// The group that was used last, and its messages.
    mutable const Group* listed = nullptr;
    mutable std::vector<Entry> entries = {};
  };

  void addTopic(Topic topic, std::vector<Run> runs);
  void warnOfLosses(const BagParts& parts);
  /// These need the mutex.
  const std::vector<Entry>& entriesOf(const Index& index, const Group& group) const;
  const Entry& entryOf(const Topic& topic, std::size_t number) const;

  std::vector<std::string> m_paths;
  std::vector<std::unique_ptr<BagFile>> m_files;
  std::vector<Topic> m_topics;
  /// One for each topic.
  std::vector<Index> m_indexes;
  std::vector<std::string> m_warnings;
  mutable std::mutex m_mutex;
  mutable std::size_t m_lastFile = 0;
};

using RecordingPtr = std::shared_ptr<const Recording>;

/// A recording that is in use, or was the last to be opened, is shared for as long as its files stay the
/// same. So each frame can be opened by its recording's name, at no cost.
RecordingPtr openRecording(const std::string& path, const Task& task = {});

}  // namespace voxelscope
