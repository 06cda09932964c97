// The SQLite storage of ROS 2.

#include "core/base/text.hpp"
#include "core/io/byte_cursor.hpp"
#include "core/io/byte_source.hpp"
#include "core/io/recording/bag_file.hpp"
#include "core/io/recording/whole_pages_vfs.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace voxelscope {
namespace {

using Statement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

std::string textAt(const Statement& row, int column) {
  const unsigned char* text = sqlite3_column_text(row.get(), column);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

/// A recorder that was killed leaves its last messages in a log beside the database. With no such log, the
/// database is opened as unchanging, so that SQLite makes no files beside it.
std::string addressOf(const std::string& path) {
  std::string address = "file://";
  for (const unsigned char c : std::filesystem::absolute(path).string())
    address += c == '/' ? "/" : fmt::format("%{:02x}", c);
  return address + (startOfFile(path + "-wal", 1).empty() ? "?immutable=1" : "?mode=ro");
}

/// The bytes that the header counts and the file lacks.
std::uint64_t missingBytes(const std::string& path) {
  const ByteSource file = ByteSource::ofFile(path);
  const std::string header = file.readUpTo(0, 32);
  ByteCursor cursor(header, "the file is truncated: it ends within its header", std::endian::big);
  cursor.take(16);
  const std::uint64_t stated = cursor.get<std::uint16_t>();
  cursor.take(10);
  const std::uint64_t size = (stated == 1 ? 65536 : stated) * cursor.get<std::uint32_t>();
  return size - std::min(size, file.size());
}

class Db3 final : public BagFile {
public:
  Db3(const std::string& path, const Task& task) {
    format = "ROS 2 bag";
    if (const std::uint64_t missing = missingBytes(path)) loss = Loss{0, missing};
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(addressOf(path).c_str(), &opened,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, wholePagesVfs());
    m_database.reset(opened);
    if (status != SQLITE_OK) fail();
    // A view could compute for ever. And SQLite refuses a file that was cut off, unless told that it is being
    // mended.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, loss ? 1 : 0, nullptr);

    const Statement topics = prepare("SELECT id, name, type, serialization_format FROM topics");
    while (sqlite3_step(topics.get()) == SQLITE_ROW) {
      Channel& channel =
          channels.emplace_back(Channel{static_cast<std::uint64_t>(sqlite3_column_int64(topics.get(), 0)),
                                        textAt(topics, 1), textAt(topics, 2), textAt(topics, 3)});
      channel.kind = kindOfType(channel.type, channel.encoding);
      channel.runs.emplace_back();
    }
    if (sqlite3_reset(topics.get()) != SQLITE_OK) fail();
    findMessages(task);
    if (loss) dropWhatWasCut();
  }

  std::string read(const MessagePlace& place) override {
    const Statement message = prepare("SELECT data FROM messages WHERE rowid = ?");
    sqlite3_bind_int64(message.get(), 1, static_cast<sqlite3_int64>(place.offset));
    if (sqlite3_step(message.get()) != SQLITE_ROW) fail();
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(message.get(), 0));
    return bytes != nullptr ? std::string(bytes, sqlite3_column_bytes(message.get(), 0)) : std::string();
  }

  void rest() override { sqlite3_db_release_memory(m_database.get()); }

private:
  [[noreturn]] void fail() const {
    throw Error(std::string(loss ? "it was cut off before any message that can be found: "
                                 : "it is damaged, or is a database that holds no ROS 2 bag: ") +
                printable(sqlite3_errmsg(m_database.get())));
  }

  Statement prepare(const char* query) const {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(m_database.get(), query, -1, &statement, nullptr) != SQLITE_OK) fail();
    return {statement, sqlite3_finalize};
  }

  /// No index lists a topic's messages. But a large message lies outside its row, so this reads little.
  void findMessages(const Task& task) {
    std::map<std::uint64_t, Channel*> byId;
    for (Channel& channel : channels) byId[channel.id] = &channel;
    const Statement rows = prepare("SELECT rowid, topic_id, timestamp FROM messages NOT INDEXED");
    const auto number = [&](int column) {
      return static_cast<std::uint64_t>(sqlite3_column_int64(rows.get(), column));
    };
    int status = SQLITE_ROW;
    for (std::uint64_t before = 0; (status = sqlite3_step(rows.get())) == SQLITE_ROW; before = number(0)) {
      task.throwIfCancelled();
      if (number(0) <= before && before > 0) break;  // Damaged pages can lead in a circle.
      const auto logged = static_cast<Nanoseconds>(std::min<std::uint64_t>(number(2), INT64_MAX / 2));
      if (const auto owner = byId.find(number(1)); owner != byId.end())
        owner->second->runs[0].add({logged, 0, number(0)}, owner->second->kind);
    }
    if (status != SQLITE_DONE) loss = Loss{1, loss.value_or(Loss()).bytes};
  }

  /// Rows can outlive the pages of their messages.
  void dropWhatWasCut() {
    for (Channel& channel : channels) {
      MessageRun& run = channel.runs[0];
      while (!run.found.empty() && !refusalOf([&] { read(run.found.back()); }).empty()) {
        run.found.pop_back();
        --run.count;
        loss = Loss{loss.value_or(Loss()).messages + 1, loss.value_or(Loss()).bytes};
      }
    }
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> m_database{nullptr, sqlite3_close};
};

}  // namespace

std::unique_ptr<BagFile> openDb3(const std::string& path, const Task& task) {
  return std::make_unique<Db3>(path, task);
}

}  // namespace voxelscope
