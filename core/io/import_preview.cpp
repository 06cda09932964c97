#include "core/io/import_preview.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/format_table.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/record_table.hpp"
#include "core/io/recording/topics.hpp"
#include "core/io/text/text_layout.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/format.h>

namespace voxelscope {
namespace {

constexpr std::size_t kRows = 8;

void previewRecording(const std::string& path, FrameKind wanted, ImportPreview& preview) {
  preview.kind = ImportPreview::Kind::Recording;
  const RecordingPtr recording = openRecording(path);
  for (const Topic* topic : topicsWith(wanted, *recording))
    preview.parts.push_back({topic->name, formatCount(topic->messages, "frame")});
  try {
    preview.choices.topic = chooseTopic(wanted, *recording, preview.choices.topic).name;
  } catch (const AmbiguousInput&) {
    preview.doubt = std::string("it has more than one topic of ") +
                    (wanted == FrameKind::Clouds ? "point clouds" : "images");
  }
}

}  // namespace

void previewText(std::string_view bytes, TextKind kind, ImportPreview& preview) {
  constexpr std::size_t kStartBytes = 1U << 20U;
  constexpr std::size_t kLongestLine = 300;
  const Utf8Text start(bytes.substr(0, kStartBytes));
  const std::string_view text =
      start.view().substr(0, bytes.size() > kStartBytes ? start.view().rfind('\n') : std::string_view::npos);
  for (TextRows lines(text, '\n'); preview.firstLines.size() < kRows && lines.next();)
    preview.firstLines.push_back(
        fmt::format("{:>3}  {}", lines.lineNumber(), trimmed(lines.line().substr(0, kLongestLine))));

  const TextLayout layout = layoutOf(text, kind, preview.choices);
  preview.doubt = layout.columns.doubt;
  preview.choices.columns = layout.columns.names;
  preview.choices.separator = layout.separator;
  for (TextRows rows = layout.rowsOf(text); preview.rows.size() < kRows && rows.next();) {
    if (rows.lineNumber() < layout.firstLine || rows.isComment() || rows.cells().size() == 1) continue;
    std::vector<std::string>& row = preview.rows.emplace_back(layout.columns.names.size());
    for (std::size_t i = 0; i < std::min(row.size(), rows.cells().size()); ++i) {
      const auto value = parseCell(rows.cells()[i], layout.marks);
      row[i] = value ? fmt::format("{}", *value) : inQuotes(rows.cells()[i]);
    }
  }
}

void previewRecords(const RecordTable& table, ImportPreview& preview) {
  preview.doubt = table.doubt;
  const bool raw = preview.kind == ImportPreview::Kind::Raw;
  if (raw && preview.choices.type.empty()) preview.choices.type = typeName(table.columns[0].type);
  preview.choices.columns.clear();
  for (const Column& column : table.columns) {
    const std::string type = typeName(column.type);
    preview.choices.columns.push_back(column.name + (raw && type != preview.choices.type ? ":" + type : ""));
  }
  for (std::size_t point = 0; point < std::min(kRows, table.points); ++point) {
    std::vector<std::string>& row = preview.rows.emplace_back();
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      row.push_back(
          fmt::format("{:.{}g}", table.valueAt(point, i), fitsFloat32(table.columns[i].type) ? 7 : 13));
  }
}

ImportPreview previewImport(const std::string& path, const ImportChoices& given, FrameKind wanted) {
  ImportPreview preview{.choices = given};
  preview.failure = refusalOf([&] {
    if (isRecording(path)) return previewRecording(path, wanted, preview);
    if (wanted == FrameKind::Pictures) return;
    const MappedFile file(path);
    const CloudFormat& format = formatOf(path, file.bytes());
    preview.kind = format.layout;
    if (format.preview) format.preview(file.bytes(), preview);
  });
  return preview;
}

}  // namespace voxelscope
