#include "core/io/recording/chunked_bag.hpp"

#include "core/base/text.hpp"

#include <zlib.h>

#include <algorithm>

namespace voxelscope {
namespace {

Codec codecNamed(const std::string& name) {
  if (name.empty() || name == "none") return Codec::None;
  if (name == "bz2") return Codec::Bz2;
  if (name == "lz4") return Codec::Lz4;
  if (name == "zstd") return Codec::Zstd;
  throw Error("its chunks are compressed with " + inQuotes(name) + ", and only bz2, lz4 and zstd are read");
}

}  // namespace

void ChunkedBag::open(std::uint64_t first, const Task& task) {
  try {
    if (readSummary()) return;
  } catch (const Error&) {
    loss = Loss();  // The summary is damaged, and the messages may well be whole.
  }
  channels.clear();
  m_channelById.clear();
  readThrough(first, task);
}

void ChunkedBag::addChannel(Channel channel) {
  channel.kind = kindOfType(channel.type, channel.encoding);
  if (m_channelById.try_emplace(channel.id, channels.size()).second) channels.push_back(std::move(channel));
}

Channel& ChunkedBag::channelWith(std::uint64_t id) {
  const auto known = m_channelById.find(id);
  if (known == m_channelById.end()) throw Error("it is damaged: it has messages of a channel that it lacks");
  return channels[known->second];
}

ChunkedBag::Record ChunkedBag::wholeRecord(const ByteSource& source, std::uint64_t at) const {
  const std::optional<Record> record = parseRecord(source, at);
  if (!record || record->end > source.size()) throw Error("it is damaged: its index points past its data");
  return *record;
}

std::optional<ChunkedBag::Record> ChunkedBag::recordAt(const ByteSource& source, std::uint64_t at) const {
  try {
    return parseRecord(source, at);
  } catch (const Error&) {
    return std::nullopt;  // Damage ends the records as a cut does, and is counted with it.
  }
}

std::pair<std::vector<ChunkedBag::Record>, std::uint64_t> ChunkedBag::indexesAfter(
    const Record& chunk) const {
  std::vector<Record> indexes;
  std::uint64_t at = chunk.end;
  for (auto record = recordAt(m_file, at);
       record && record->kind == Record::Kind::Index && record->end <= m_file.size();
       record = recordAt(m_file, at)) {
    at = indexes.emplace_back(*record).end;
  }
  return {indexes, at};
}

ByteSource ChunkedBag::contentsOf(const Record& chunk) const {
  constexpr std::uint64_t kLargestChecked = 1U << 26U;
  const Codec codec = codecNamed(chunk.compression);
  const bool cut = isCut(chunk);
  ByteSource stored = m_file.part(chunk.data, (cut ? m_file.size() : chunk.end) - chunk.data);
  // A plain chunk is read a message at a time, unless its checksum is cheap to test.
  if (codec == Codec::None && (cut || chunk.checksum == 0 || stored.size() > kLargestChecked)) return stored;
  if (std::max(stored.size(), chunk.unpackedSize) > kMostMessageBytes)
    throw Error("a chunk of it is larger than the limit of " + formatBytes(kMostMessageBytes));

  Unpacked contents = decompress(codec, stored.read(0, stored.size()),
                                 chunk.unfinished ? kMostMessageBytes : chunk.unpackedSize);
  const auto* bytes = reinterpret_cast<const Bytef*>(contents.bytes.data());
  if (!cut && (!contents.whole || contents.bytes.size() != chunk.unpackedSize ||
               (chunk.checksum != 0 && crc32_z(0, bytes, contents.bytes.size()) != chunk.checksum)))
    throw Error("it is damaged: its chunk at byte " + formatCount(chunk.start) +
                " does not hold what it should");
  return ByteSource::ofBytes(std::move(contents.bytes));
}

void ChunkedBag::note(std::uint64_t channel, const MessagePlace& place) {
  const auto known = m_channelById.find(channel);
  if (known == m_channelById.end()) {
    ++m_missing.messages;
    return;
  }
  Channel& owner = channels[known->second];
  if (owner.runs.empty()) owner.runs.emplace_back();
  owner.runs[0].add(place, owner.kind);
}

/// The indexes spare us unpacking the chunk, if all of them are there and it defines no new channel.
bool ChunkedBag::takeIndexes(const Record& chunk) {
  const auto [indexes, after] = indexesAfter(chunk);
  const std::optional<Record> next = recordAt(m_file, after);
  const auto known = [this](const Record& index) { return m_channelById.contains(index.channel); };
  if (indexes.empty() || !next || next->kind == Record::Kind::Index || !std::ranges::all_of(indexes, known))
    return false;
  for (const Record& index : indexes) {
    for (const MessagePlace& entry : parseIndex(index.payload(m_file)))
      note(index.channel, {entry.logged, chunk.start, entry.offset});
  }
  return true;
}

void ChunkedBag::takeRecordsOf(const Record& chunk) {
  const ByteSource contents = contentsOf(chunk);
  std::uint64_t at = 0;
  for (auto record = recordAt(contents, at); record && record->end <= contents.size();
       record = recordAt(contents, at)) {
    if (record->kind == Record::Kind::Definition) define(contents, *record);
    if (record->kind == Record::Kind::Message) note(record->channel, {record->logged, chunk.start, at});
    at = record->end;
  }
  const std::uint64_t size = std::max(contents.size(), chunk.unpackedSize);
  // An unfinished chunk that gave nothing is still known to have held what is stored of it.
  const std::uint64_t unread = size == 0 && chunk.unfinished ? m_file.size() - chunk.data : size - at;
  m_missing.bytes += unread;
  m_missing.messages += unread > 0 ? 1 : 0;
}

void ChunkedBag::readThrough(std::uint64_t first, const Task& task) {
  using Kind = Record::Kind;
  std::uint64_t at = first;
  std::optional<Record> record;
  for (std::size_t seen = 0; (record = recordAt(m_file, at)) && record->kind != Kind::Summary; ++seen) {
    if (seen % 256 == 0)
      task.report("Finding its messages", static_cast<double>(at) / static_cast<double>(m_file.size()));
    if (record->kind == Kind::Chunk && (isCut(*record) || !takeIndexes(*record))) {
      codecNamed(record->compression);
      // The chunks after a damaged one may be sound.
      if (!refusalOf([&] { takeRecordsOf(*record); }).empty())
        m_missing = {m_missing.messages + 1, m_missing.bytes + record->unpackedSize};
    }
    if (isCut(*record)) break;
    if (record->kind == Kind::Definition) define(m_file, *record);
    if (record->kind == Kind::Message) note(record->channel, {record->logged, kNoChunk, at});
    at = record->end;
  }

  const bool ended = record && record->kind == Kind::Summary;
  if (record && record->kind == Kind::Message)
    m_missing = {m_missing.messages + 1, m_missing.bytes + std::min(record->end - at, kMostMessageBytes)};
  if (!record && at < m_file.size()) m_missing.bytes += m_file.size() - at;
  const std::uint64_t counted = std::max(record ? record->end : at, m_file.size());
  if (!ended && promisedEnd() > counted) m_missing.bytes += promisedEnd() - counted;
  if (loss || !ended || m_missing.messages > 0) loss = m_missing;
}

std::vector<MessagePlace> ChunkedBag::list(const Channel& channel, const MessageRun& run) {
  if (!run.found.empty()) return run.found;
  std::vector<MessagePlace> places;
  for (const Record& index : indexesAfter(wholeRecord(m_file, run.chunk)).first) {
    if (index.channel != channel.id) continue;
    for (const MessagePlace& entry : parseIndex(index.payload(m_file)))
      places.push_back({entry.logged, run.chunk, entry.offset});
  }
  if (places.size() != run.count)
    throw Error("it is damaged: the index of its chunk at byte " + formatCount(run.chunk) +
                " contradicts its summary");
  return places;
}

std::string ChunkedBag::read(const MessagePlace& place) {
  if (place.chunk != kNoChunk && (!m_unpacked || m_unpacked->first != place.chunk)) {
    m_unpacked.reset();
    const std::optional<Record> chunk = parseRecord(m_file, place.chunk);
    if (!chunk || chunk->kind != Record::Kind::Chunk)
      throw Error("it is damaged: its index points at no chunk");
    m_unpacked.emplace(place.chunk, contentsOf(*chunk));
  }
  const ByteSource& source = place.chunk == kNoChunk || !m_unpacked ? m_file : m_unpacked->second;
  const Record message = wholeRecord(source, place.offset);
  if (message.kind != Record::Kind::Message || message.end - message.data > kMostMessageBytes)
    throw Error("it is damaged: its index points at no message");
  return message.payload(source);
}

}  // namespace voxelscope
