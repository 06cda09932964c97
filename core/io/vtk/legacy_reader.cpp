// VTK's legacy format: sections, each a line of words and then its values as text or as big-endian bytes.

#include "core/base/text.hpp"
#include "core/io/point_arrays.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/io/vtk/vtk_values.hpp"

#include <charconv>
#include <map>

namespace voxelscope {
namespace {

using Role = PointArray::Role;
using Words = std::vector<std::string>;

std::size_t countIn(const Words& words, std::size_t index) {
  const auto count = index < words.size() ? parseCount(words[index]) : std::nullopt;
  if (!count || *count > UINT32_MAX)
    throw Error("its line " + inQuotes(joined(words, " ")) + " lacks a count");
  return *count;
}

/// A name has %20 for a space, and the like.
std::string nameIn(const Words& words, std::size_t index) {
  std::string name = index < words.size() ? words[index] : "";
  for (std::size_t at = 0; (at = name.find('%', at)) != std::string::npos && at + 2 < name.size(); ++at) {
    unsigned code = 0;
    if (std::from_chars(&name[at + 1], &name[at + 3], code, 16).ptr == &name[at + 3])
      name.replace(at, 3, 1, static_cast<char>(code));
  }
  return name;
}

class LegacyFile {
public:
  explicit LegacyFile(std::string_view bytes) : m_rest(bytes) {
    if (!lowerCase(trimmed(takeLine())).starts_with("# vtk"))
      throw Error("it does not start with \"# vtk DataFile\"");
    takeLine();  // Its title.
    const Words encoding = takeWords();
    binary = !encoding.empty() && lowerCase(encoding[0]) == "binary";
    if (!binary && (encoding.empty() || lowerCase(encoding[0]) != "ascii"))
      throw Error("its third line must be ASCII or BINARY");
  }

  void readSections(const Task& task) {
    for (Words words; !(words = takeWords()).empty();) {
      task.throwIfCancelled();
      const std::string key = lowerCase(words[0]);
      if (!readStructure(key, words) && !readAttribute(key, words))
        throw Error("it has " + inQuotes(words[0]) + " where a section should start");
    }
  }

  bool binary = false;
  bool declaresDoubles = false;
  std::size_t faces = 0;
  /// The positions come first.
  std::vector<PointArray> arrays;
  std::vector<std::string> warnings;

private:
  std::string_view takeLine() {
    const std::string_view line = m_rest.substr(0, m_rest.find('\n'));
    m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
    return line;
  }
  /// Of the next line that has any.
  Words takeWords() {
    Words words;
    while (words.empty() && !m_rest.empty()) {
      for (std::string_view line = takeLine(), word; words.size() < 8 && !(word = takeWord(line)).empty();)
        words.emplace_back(word);
    }
    return words;
  }
  bool nextIs(std::string_view key) const {
    std::string_view start = m_rest.substr(0, 64);
    return lowerCase(takeWord(start)) == key;
  }

  std::string takeBytes(std::size_t count, std::size_t size, const std::string& name) {
    if (count > m_rest.size() / size)
      throw Error("the file is truncated: its array " + inQuotes(name) + " lacks values");
    std::string values(m_rest.substr(0, count * size));
    m_rest.remove_prefix(values.size());
    return values;
  }
  PointArray takeArray(const std::string& name, ScalarType type, std::size_t width, std::size_t tuples) {
    return PointArray::packed(name, type, width,
                              binary ? takeBytes(width * tuples, sizeOf(type), name)
                                     : takeNumbers(m_rest, width * tuples, type, name),
                              binary ? std::endian::big : std::endian::native);
  }
  static ScalarType typeIn(const Words& words, std::size_t index) {
    const auto type = vtkType(nameIn(words, index));
    if (!type) throw Error("its line " + inQuotes(joined(words, " ")) + " has no type of numbers");
    return *type;
  }

  /// In binary, each text follows its length, whose first two bits say how many bytes that takes.
  void skipTexts(std::size_t count, const std::string& name) {
    for (; count > 0 && !m_rest.empty(); --count) {
      if (!binary) {
        takeLine();
        continue;
      }
      const auto first = static_cast<std::uint8_t>(takeBytes(1, 1, name)[0]);
      std::uint64_t size = first % 64;
      for (const char byte : takeBytes((8U >> (first / 64U)) - 1, 1, name))
        size = size * 256 + static_cast<std::uint8_t>(byte);
      takeBytes(size, 1, name);
    }
  }

  void readArray(const Words& words, std::size_t nameAt, std::size_t typeAt, std::size_t width,
                 std::size_t tuples, Role role = Role::Any) {
    const std::string name = nameIn(words, nameAt);
    const std::string type = lowerCase(nameIn(words, typeAt));
    if (type.ends_with("string") || type == "bit") {
      if (type == "bit")
        takeArray(name, ScalarType::UInt8, 1, binary ? (width * tuples + 7) / 8 : width * tuples);
      if (type != "bit") skipTexts(width * tuples, name);
      if (m_ofPoints)
        warnings.push_back("its array " + inQuotes(name) + " holds no numbers, and was not read");
      return;
    }
    keep(takeArray(name, typeIn(words, typeAt), width, tuples), role);
  }
  void keep(PointArray array, Role role) {
    array.role = role;
    if (m_ofPoints) arrays.push_back(std::move(array));
  }
  /// Names of components and the like, up to a blank line.
  void skipMetadata() {
    while (!trimmed(takeLine()).empty()) continue;
  }

  void readCells(const std::string& key, const Words& words) {
    // From version 5 the cells are two arrays, and the first count is of their offsets.
    const bool twoArrays = nextIs("offsets");
    for (std::size_t part = twoArrays ? 1 : 2; part <= 2; ++part)
      takeArray(words[0], twoArrays ? typeIn(takeWords(), 1) : ScalarType::Int32, 1, countIn(words, part));
    if (key == "polygons") faces = countIn(words, 1) - (twoArrays && countIn(words, 1) > 0 ? 1 : 0);
  }

  bool readStructure(const std::string& key, const Words& words) {
    if (key == "dataset") {
      const std::string kind = lowerCase(nameIn(words, 1));
      if (kind != "polydata" && kind != "unstructured_grid" && kind != "structured_grid")
        throw Error("its data set is " + inQuotes(nameIn(words, 1)) + ", which lists no points");
    } else if (key == "points") {
      if (!arrays.empty()) throw Error("it has two lists of points");
      // Text keeps all of its digits, whatever type it declares.
      const ScalarType type = typeIn(words, 2);
      arrays.push_back(takeArray("points", binary ? type : ScalarType::Float64, 3, countIn(words, 1)));
      arrays[0].role = Role::Positions;
      declaresDoubles = !fitsFloat32(type);
    } else if (key == "vertices" || key == "lines" || key == "polygons" || key == "triangle_strips" ||
               key == "cells") {
      readCells(key, words);
    } else if (key == "cell_types") {
      takeArray(words[0], ScalarType::Int32, 1, countIn(words, 1));
    } else if (key == "point_data" || key == "cell_data") {
      m_ofPoints = key == "point_data" && !arrays.empty();
      m_tuples = countIn(words, 1);
    } else if (key == "metadata") {
      skipMetadata();
    } else {
      return key == "dimensions" || key.starts_with('#');
    }
    return true;
  }

  bool readAttribute(const std::string& key, const Words& words) {
    static const std::map<std::string, std::size_t> kWidths{
        {"vectors", 3},    {"normals", 3},      {"tensors", 9},   {"tensors6", 6},
        {"global_ids", 1}, {"pedigree_ids", 1}, {"edge_flags", 1}};
    const ScalarType colour = binary ? ScalarType::UInt8 : ScalarType::Float32;
    if (kWidths.contains(key)) {
      readArray(words, 1, 2, kWidths.at(key), m_tuples, key == "normals" ? Role::Normals : Role::Any);
    } else if (key == "scalars") {
      if (nextIs("lookup_table")) takeWords();
      readArray(words, 1, 2, words.size() > 3 ? countIn(words, 3) : 1, m_tuples);
    } else if (key == "texture_coordinates") {
      readArray(words, 1, 3, countIn(words, 2), m_tuples);
    } else if (key == "color_scalars") {
      keep(takeArray(nameIn(words, 1), colour, countIn(words, 2), m_tuples), Role::Colours);
    } else if (key == "lookup_table") {
      takeArray(words[0], colour, 4, countIn(words, 2));
    } else if (key == "field") {
      for (std::size_t left = countIn(words, 2); left > 0; --left) {
        Words array = takeWords();
        if (array == Words{"METADATA"}) {
          skipMetadata();
          array = takeWords();
        }
        if (array != Words{"NULL_ARRAY"}) readArray(array, 0, 3, countIn(array, 1), countIn(array, 2));
      }
    } else {
      return false;
    }
    return true;
  }

  std::string_view m_rest;
  /// Whether the attributes that follow are the points', and how many they are of.
  bool m_ofPoints = false;
  std::size_t m_tuples = 0;
};

}  // namespace

RawCloud readLegacyVtk(std::string_view bytes, const ReadOptions& options) {
  // Converting line ends would ruin binary data.
  const bool binary = lowerCase(bytes.substr(0, 512)).find("\nbinary") != std::string::npos;
  const Utf8Text text(binary ? std::string_view() : bytes);
  LegacyFile file(binary ? bytes : text.view());
  file.readSections(options.task);
  if (file.arrays.empty()) throw Error("it has no POINTS");
  RecordTable table = tableOfArrays(file.arrays);
  table.description = file.binary ? "legacy VTK, binary" : "legacy VTK, ascii";
  table.warnings = file.warnings;
  RawCloud cloud = table.read(options);
  cloud.declaresDoubles = file.declaresDoubles;
  cloud.sources.front().faces = file.faces;
  return cloud;
}

}  // namespace voxelscope
