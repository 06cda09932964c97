#pragma once

#include "core/cloud/import_choices.hpp"

namespace voxelscope {

struct RecordTable;
enum class TextKind;

/// How the start of a file would be read, for the user to check and correct.
struct ImportPreview {
  enum class Kind {
    /// There is no layout to choose.
    Described,
    Text,
    Raw,
    Array,
    /// These two have parts, of which one is chosen.
    Archive,
    Recording,
    Depth,
    Mesh,
  };

  /// A topic, or an array.
  struct Part {
    std::string name;
    std::string size;
  };

  Kind kind = Kind::Described;
  /// The choices that were given, completed by what was worked out.
  ImportChoices choices = {};
  /// Why the file needs the user's word; empty if it does not.
  std::string doubt = {};
  /// Why the file cannot be read this way.
  std::string failure = {};
  /// A text file's first lines, as they stand.
  std::vector<std::string> firstLines = {};
  /// Values as they would be read, one for each of the choices' columns.
  std::vector<std::vector<std::string>> rows = {};
  std::vector<Part> parts = {};

  /// Whether the user may have to name its columns.
  static bool hasColumns(Kind kind) { return kind == Kind::Text || kind == Kind::Raw || kind == Kind::Array; }
};

/// Reads only the file's start, so it is quick at any size. It throws nothing.
ImportPreview previewImport(const std::string& path, const ImportChoices& given,
                            FrameKind wanted = FrameKind::Clouds);

/// These fill in a preview for the table of formats. They start from its choices, and throw Error with the
/// cause.
void previewText(std::string_view bytes, TextKind kind, ImportPreview& preview);
void previewRecords(const RecordTable& table, ImportPreview& preview);
void previewNpz(std::string_view bytes, ImportPreview& preview);

}  // namespace voxelscope
