// The MCAP container, version 0.

#include "core/io/byte_cursor.hpp"
#include "core/io/recording/chunked_bag.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

constexpr std::string_view kMagic = "\x89MCAP0\r\n";
/// An opcode and a length.
constexpr std::uint64_t kPrefix = 9;

enum Op : std::uint8_t {
  kFooter = 2,
  kSchema,
  kChannel,
  kMessage,
  kChunk,
  kMessageIndex,
  kChunkIndex,
  kStatistics = 11,
  kDataEnd = 15,
};

Nanoseconds takeTime(ByteCursor& cursor) {
  return static_cast<Nanoseconds>(std::min<std::uint64_t>(cursor.get<std::uint64_t>(), INT64_MAX / 2));
}

class Mcap final : public ChunkedBag {
public:
  Mcap(ByteSource file, const Task& task) : ChunkedBag(std::move(file)) {
    format = "MCAP";
    if (m_file.readUpTo(0, kMagic.size()) != kMagic)
      throw Error("it is truncated, or of another version of MCAP than 0");
    open(kMagic.size(), task);
  }

private:
  static std::uint8_t opOf(const ByteSource& source, const Record& record) {
    return static_cast<std::uint8_t>(source.read(record.start, 1)[0]);
  }

  std::optional<Record> parseRecord(const ByteSource& source, std::uint64_t at) const override {
    constexpr std::uint64_t kLongestHeader = 128;
    if (!source.holds(at, kPrefix)) return std::nullopt;
    const std::string bytes = source.readUpTo(at, kLongestHeader);
    ByteCursor prefix(bytes, kShortRecord);
    const auto op = prefix.get<std::uint8_t>();
    const auto length = prefix.get<std::uint64_t>();
    if (op == 0 || length > INT64_MAX / 2) throw Error("it is damaged: a record has no valid header");

    Record record{.start = at, .data = at + kPrefix, .end = at + kPrefix + length};
    const std::string_view fields = prefix.rest().substr(0, length);
    ByteCursor cursor(fields, kShortRecord);
    if (op == kSchema || op == kChannel) record.kind = Record::Kind::Definition;
    if (op == kDataEnd || op == kFooter) record.kind = Record::Kind::Summary;
    if (op == kMessage || op == kMessageIndex) record.channel = cursor.get<std::uint16_t>();
    if (op == kMessageIndex) record.kind = Record::Kind::Index;
    if (op == kMessage) {
      record.kind = Record::Kind::Message;
      cursor.get<std::uint32_t>();  // Its number in the sequence.
      record.logged = takeTime(cursor);
      takeTime(cursor);  // When it was published.
    }
    std::uint64_t packedSize = 0;
    if (op == kChunk) {
      record.kind = Record::Kind::Chunk;
      cursor.take(2 * sizeof(std::uint64_t));  // The times of its first and last messages.
      record.unpackedSize = cursor.get<std::uint64_t>();
      record.checksum = cursor.get<std::uint32_t>();
      record.compression = cursor.counted();
      packedSize = cursor.get<std::uint64_t>();
    }
    record.data += fields.size() - cursor.rest().size();
    if (op == kChunk && packedSize != record.end - record.data) throw Error(kShortRecord);
    return record;
  }

  void define(const ByteSource& source, const Record& record) override {
    const std::string bytes = record.payload(source);
    ByteCursor cursor(bytes, kShortRecord);
    const auto id = cursor.get<std::uint16_t>();
    if (opOf(source, record) == kSchema) {
      m_types[id] = cursor.counted();
      return;
    }
    const std::string& type = m_types[cursor.get<std::uint16_t>()];
    const std::string topic(cursor.counted());
    addChannel({id, topic, type, std::string(cursor.counted())});
  }

  std::vector<MessagePlace> parseIndex(std::string_view payload) const override {
    std::vector<MessagePlace> entries;
    for (ByteCursor cursor(ByteCursor(payload, kShortRecord).counted(), kShortRecord); !cursor.done();)
      entries.push_back({takeTime(cursor), 0, cursor.get<std::uint64_t>()});
    return entries;
  }

  /// A chunk's entry gives no counts, but the indexes after the chunk lie end to end, and their sizes do.
  /// Returns the chunk's messages, or nothing if it has no such indexes.
  std::optional<std::uint64_t> addRuns(std::string_view entry) {
    constexpr std::uint64_t kEmptyIndex = kPrefix + 6;
    constexpr std::uint64_t kIndexEntry = 16;
    ByteCursor cursor(entry, kShortRecord);
    MessageRun run{0, takeTime(cursor), takeTime(cursor), cursor.get<std::uint64_t>()};
    std::uint64_t end = run.chunk + cursor.get<std::uint64_t>();
    std::map<std::uint64_t, std::uint16_t, std::greater<>> lastFirst;
    for (ByteCursor offsets(cursor.counted(), kShortRecord); !offsets.done();) {
      const auto channel = offsets.get<std::uint16_t>();
      lastFirst[offsets.get<std::uint64_t>()] = channel;
    }
    end += cursor.get<std::uint64_t>();
    if (lastFirst.empty() || end > m_file.size()) return std::nullopt;

    std::uint64_t messages = 0;
    for (const auto& [start, channel] : lastFirst) {
      if (start > end || (end - start) % kIndexEntry != kEmptyIndex) return std::nullopt;
      run.count = (std::exchange(end, start) - start) / kIndexEntry;
      channelWith(channel).runs.push_back(run);
      messages += run.count;
    }
    return messages;
  }

  bool readSummary() override {
    constexpr std::uint64_t kTail = kPrefix + 20 + kMagic.size();
    if (m_file.size() < kTail) return false;
    const std::uint64_t footer = m_file.size() - kTail;
    const std::string tail = m_file.read(footer, kTail);
    if (!tail.ends_with(kMagic) || tail[0] != kFooter) return false;
    const auto start = loadScalar<std::uint64_t>(&tail[kPrefix], std::endian::little);
    if (start == 0) return false;

    const ByteSource summary =
        ByteSource::ofBytes(m_file.read(start, std::min(footer - start, kMostMessageBytes)));
    std::multimap<std::uint8_t, Record> byOp;  // Types come before channels, and those before chunks.
    for (std::uint64_t at = 0; at < summary.size();) {
      const Record record = wholeRecord(summary, at);
      byOp.emplace(opOf(summary, record), record);
      at = record.end;
    }
    std::uint64_t listed = 0;
    for (const auto& [op, record] : byOp) {
      if (record.kind == Record::Kind::Definition) define(summary, record);
      if (op == kChannel && channels.back().type.empty() && !byOp.contains(kSchema)) return false;
      if (op == kStatistics &&
          ByteCursor(record.payload(summary), kShortRecord).get<std::uint64_t>() != listed)
        return false;
      if (op != kChunkIndex) continue;
      const auto messages = byOp.contains(kChannel) ? addRuns(record.payload(summary)) : std::nullopt;
      if (!messages) return false;
      listed += *messages;
    }
    return byOp.contains(kChunkIndex);
  }

  std::map<std::uint16_t, std::string> m_types;
};

}  // namespace

std::unique_ptr<BagFile> openMcap(const std::string& path, const Task& task) {
  return std::make_unique<Mcap>(ByteSource::ofFile(path), task);
}

}  // namespace voxelscope
