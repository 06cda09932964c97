#pragma once

#include "core/base/task.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

using Nanoseconds = std::int64_t;

/// No message or chunk may be larger, packed or not.
inline constexpr std::uint64_t kMostMessageBytes = 2'000'000'000;

enum class TopicKind { Other, Cloud, LivoxCloud, Image, CompressedImage, CameraInfo, Transforms };

/// From a type's name in ROS 1 or ROS 2, and its encoding as MCAP names it.
TopicKind kindOfType(std::string_view type, std::string_view encoding);

/// Where a message lies, in its file's own terms.
struct MessagePlace {
  /// When it was recorded, which is not the stamp inside it.
  Nanoseconds logged = 0;
  std::uint64_t chunk = 0;
  std::uint64_t offset = 0;
};

/// Some messages of one channel. An index gives their count long before anyone needs their places.
struct MessageRun {
  std::size_t count = 0;
  /// None was logged outside these.
  Nanoseconds first = 0;
  Nanoseconds last = 0;
  std::uint64_t chunk = 0;
  /// Their places, if the file had to be read through to find them.
  std::vector<MessagePlace> found = {};

  /// Messages that will never be read are only counted.
  void add(const MessagePlace& place, TopicKind kind);
};

struct Channel {
  std::uint64_t id = 0;
  std::string topic = {};
  std::string type = {};
  /// "ros1", "cdr", or one that is not read.
  std::string encoding = {};
  TopicKind kind = TopicKind::Other;
  std::vector<MessageRun> runs = {};
};

/// What is known to be missing from a file that was cut off or damaged. More may be.
struct Loss {
  std::size_t messages = 0;
  std::uint64_t bytes = 0;
};

/// One file of a recording. One thread at a time may use it. Its errors give the cause; the caller adds the
/// name.
class BagFile {
public:
  virtual ~BagFile() = default;

  /// The places of a run's messages, in any order.
  virtual std::vector<MessagePlace> list(const Channel&, const MessageRun& run) { return run.found; }
  virtual std::string read(const MessagePlace& place) = 0;
  /// Frees what it has kept from its last read.
  virtual void rest() {}

  std::string format;
  std::vector<Channel> channels;
  /// Nothing for a file that is whole.
  std::optional<Loss> loss;
};

inline constexpr std::string_view kRos1Signature = "#ROSBAG V";
inline constexpr std::string_view kMcapSignature = "\x89MCAP";
inline constexpr std::string_view kSqliteSignature = "SQLite format 3";

std::unique_ptr<BagFile> openRos1Bag(const std::string& path, const Task& task);
std::unique_ptr<BagFile> openMcap(const std::string& path, const Task& task);
std::unique_ptr<BagFile> openDb3(const std::string& path, const Task& task);

/// By its first bytes.
std::unique_ptr<BagFile> openBagFile(const std::string& path, const Task& task);

}  // namespace voxelscope
