// The bag format 2.0 of ROS 1.

#include "core/base/text.hpp"
#include "core/io/byte_cursor.hpp"
#include "core/io/recording/chunked_bag.hpp"

namespace voxelscope {
namespace {

constexpr std::string_view kFirstLine = "#ROSBAG V2.0\n";
constexpr const char* kBadHeader = "it is damaged: a record's header lacks a field";

enum Op : std::uint8_t { kMessage = 2, kBagHeader, kIndex, kChunk, kChunkInfo, kConnection };

Nanoseconds takeTime(ByteCursor& cursor) {
  const Nanoseconds seconds = cursor.get<std::uint32_t>();
  return seconds * 1'000'000'000 + cursor.get<std::uint32_t>();
}

/// Pairs of name=value, each after its length. It refers to the bytes.
class Fields {
public:
  explicit Fields(std::string_view bytes) : m_bytes(bytes) {}

  /// Empty if there is none.
  std::string_view text(std::string_view name) const {
    for (ByteCursor cursor(m_bytes, kBadHeader); !cursor.done();) {
      const std::string_view field = cursor.counted();
      if (field.starts_with(name) && field.substr(name.size()).starts_with('='))
        return field.substr(name.size() + 1);
    }
    return {};
  }
  template <class T>
  T get(std::string_view name) const {
    return ByteCursor(text(name), kBadHeader).get<T>();
  }
  Nanoseconds time(std::string_view name) const {
    ByteCursor cursor(text(name), kBadHeader);
    return takeTime(cursor);
  }

private:
  std::string_view m_bytes;
};

class Ros1Bag final : public ChunkedBag {
public:
  Ros1Bag(ByteSource file, const Task& task) : ChunkedBag(std::move(file)) {
    format = "ROS 1 bag";
    const std::string line = m_file.readUpTo(0, kFirstLine.size());
    if (line != kFirstLine && line.size() == kFirstLine.size())
      throw Error("it is a bag of version " + inQuotes(trimmed(line.substr(kRos1Signature.size()))) +
                  ", and only 2.0 is read; rosbag fix converts it");
    const std::optional<Record> first = parseRecord(m_file, kFirstLine.size());
    if (!first) throw Error("the file is truncated: it ends within its header");
    const std::string header = headerOf(m_file, *first);
    const Fields fields(header);
    if (!fields.text("encryptor").empty() && fields.text("encryptor") != "rosbag/NoEncryptor")
      throw Error("it is encrypted; rosbag decrypt gives a bag that can be read");
    m_summary = fields.get<std::uint64_t>("index_pos");
    m_summaryRecords =
        std::uint64_t{fields.get<std::uint32_t>("conn_count")} + fields.get<std::uint32_t>("chunk_count");
    open(first->end, task);
  }

private:
  static std::string headerOf(const ByteSource& source, const Record& record) {
    return source.read(record.start + 4, record.data - record.start - 8);
  }

  std::optional<Record> parseRecord(const ByteSource& source, std::uint64_t at) const override {
    constexpr std::uint32_t kLongestHeader = 1U << 20U;
    if (!source.holds(at, 4)) return std::nullopt;
    const auto length = ByteCursor(source.read(at, 4), kBadHeader).get<std::uint32_t>();
    if (length > kLongestHeader) throw Error(kBadHeader);
    if (!source.holds(at + 4, length + 4)) return std::nullopt;
    const std::string bytes = source.read(at + 4, length + 4);
    ByteCursor cursor(bytes, kBadHeader);
    const Fields fields(cursor.take(length));

    Record record{.start = at, .data = at + 8 + length};
    record.end = record.data + cursor.get<std::uint32_t>();
    const auto op = fields.get<std::uint8_t>("op");
    if (op == kMessage || op == kIndex || op == kConnection)
      record.channel = fields.get<std::uint32_t>("conn");
    if (op == kMessage)
      std::tie(record.kind, record.logged) = std::pair(Record::Kind::Message, fields.time("time"));
    if (op == kIndex) record.kind = Record::Kind::Index;
    if (op == kConnection) record.kind = Record::Kind::Definition;
    if (op == kChunkInfo) record.kind = Record::Kind::Summary;
    if (op == kChunk) {
      record.kind = Record::Kind::Chunk;
      record.compression = fields.text("compression");
      record.unpackedSize = fields.get<std::uint32_t>("size");
      record.unfinished = record.end == record.data && m_summary == 0;
    }
    return record;
  }

  void define(const ByteSource& source, const Record& record) override {
    const std::string header = headerOf(source, record);
    const std::string details = record.payload(source);
    addChannel({record.channel, std::string(Fields(header).text("topic")),
                std::string(Fields(details).text("type")), "ros1"});
  }

  std::vector<MessagePlace> parseIndex(std::string_view payload) const override {
    std::vector<MessagePlace> entries;
    for (ByteCursor cursor(payload, kShortRecord); !cursor.done();)
      entries.push_back({takeTime(cursor), 0, cursor.get<std::uint32_t>()});
    return entries;
  }

  bool readSummary() override {
    if (m_summary == 0 || m_summary > m_file.size()) return false;
    const ByteSource summary =
        ByteSource::ofBytes(m_file.read(m_summary, std::min(m_file.size() - m_summary, kMostMessageBytes)));
    for (std::uint64_t at = 0, left = m_summaryRecords; left > 0; --left) {
      const Record record = wholeRecord(summary, at);
      at = record.end;
      if (record.kind == Record::Kind::Definition) {
        define(summary, record);
        continue;
      }
      const std::string header = headerOf(summary, record);
      const Fields fields(header);
      MessageRun run{0, fields.time("start_time"), fields.time("end_time"),
                     fields.get<std::uint64_t>("chunk_pos")};
      const std::string counts = record.payload(summary);
      for (ByteCursor cursor(counts, kShortRecord); !cursor.done();) {
        Channel& channel = channelWith(cursor.get<std::uint32_t>());
        run.count = cursor.get<std::uint32_t>();
        channel.runs.push_back(run);
      }
    }
    return true;
  }

  std::uint64_t promisedEnd() const override { return m_summary; }

  /// It is 0 until the bag is closed.
  std::uint64_t m_summary = 0;
  std::uint64_t m_summaryRecords = 0;
};

}  // namespace

std::unique_ptr<BagFile> openRos1Bag(const std::string& path, const Task& task) {
  return std::make_unique<Ros1Bag>(ByteSource::ofFile(path), task);
}

}  // namespace voxelscope
