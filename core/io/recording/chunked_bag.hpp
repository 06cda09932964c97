#pragma once

#include "core/io/byte_source.hpp"
#include "core/io/decompress.hpp"
#include "core/io/recording/bag_file.hpp"

#include <map>

namespace voxelscope {

/// What ROS 1 bags and MCAP files share. Both are a run of records: chunks of messages, each chunk followed
/// by an index for each of its channels, and at the end a summary of the chunks. Opening reads the summary
/// alone. A file that lacks it is read through, by the chunks' indexes as far as they go.
class ChunkedBag : public BagFile {
public:
  std::vector<MessagePlace> list(const Channel& channel, const MessageRun& run) override;
  std::string read(const MessagePlace& place) override;
  void rest() override { m_unpacked.reset(); }

protected:
  static constexpr const char* kShortRecord = "it is damaged: a record is too short for its fields";

  struct Record {
    /// A Summary is any record that follows the last message.
    enum class Kind { Other, Definition, Message, Chunk, Index, Summary };

    Kind kind = Kind::Other;
    /// Where the record starts, where its payload does, and where both end, which may be past a cut.
    std::uint64_t start = 0;
    std::uint64_t data = 0;
    std::uint64_t end = 0;
    /// Of a message or an index.
    std::uint64_t channel = 0;
    Nanoseconds logged = 0;
    /// Of a chunk. A checksum of 0 was not computed.
    std::string compression = {};
    std::uint64_t unpackedSize = 0;
    std::uint32_t checksum = 0;
    /// A chunk whose writer never came back to fill in its size.
    bool unfinished = false;

    std::string payload(const ByteSource& source) const { return source.read(data, end - data); }
  };

  explicit ChunkedBag(ByteSource file) : m_file(std::move(file)) {}

  /// For a constructor to call. `first` is the place of the first record after the file's header.
  void open(std::uint64_t first, const Task& task);

  /// Reads a record's header. Returns nothing if the source ends within it, and throws Error if it is no
  /// header.
  virtual std::optional<Record> parseRecord(const ByteSource& source, std::uint64_t at) const = 0;
  /// Takes note of a channel, or of a type.
  virtual void define(const ByteSource& source, const Record& record) = 0;
  /// The entries of an index record's payload, without their chunk.
  virtual std::vector<MessagePlace> parseIndex(std::string_view payload) const = 0;
  /// Fills in the channels and their runs. Returns false if there is no summary that lists every message.
  virtual bool readSummary() = 0;
  /// Where the messages end, if the file's header says.
  virtual std::uint64_t promisedEnd() const { return 0; }

  void addChannel(Channel channel);
  /// Throws Error if it has not been defined.
  Channel& channelWith(std::uint64_t id);
  /// Throws Error unless a whole record is there.
  Record wholeRecord(const ByteSource& source, std::uint64_t at) const;

  ByteSource m_file;

private:
  /// In place of a chunk's place, for a message that is in none.
  static constexpr std::uint64_t kNoChunk = 0;

  std::optional<Record> recordAt(const ByteSource& source, std::uint64_t at) const;
  /// The index records that follow a chunk, and the place after them.
  std::pair<std::vector<Record>, std::uint64_t> indexesAfter(const Record& chunk) const;
  /// A chunk's records. One that was cut off gives as many bytes as can be had.
  ByteSource contentsOf(const Record& chunk) const;
  bool isCut(const Record& chunk) const { return chunk.unfinished || chunk.end > m_file.size(); }

  void readThrough(std::uint64_t first, const Task& task);
  bool takeIndexes(const Record& chunk);
  void takeRecordsOf(const Record& chunk);
  void note(std::uint64_t channel, const MessagePlace& place);

  std::map<std::uint64_t, std::size_t> m_channelById;
  /// The chunk that was read last, and its contents.
  std::optional<std::pair<std::uint64_t, ByteSource>> m_unpacked;
  Loss m_missing;
};

}  // namespace voxelscope
