#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/mesh_reader.hpp"
#include "core/io/readers.hpp"
#include "core/io/text/plain_rows.hpp"
#include "core/io/text/utf8_text.hpp"

#include <fmt/core.h>

#include <map>

namespace voxelscope {
namespace {

struct Property {
  Column column;
  /// Only a list has this: it is the type of the list's length.
  std::optional<ScalarType> lengthType;
};

struct Element {
  std::string name;
  std::size_t count = 0;
  std::vector<Property> properties;

  std::vector<Column> scalarColumns() const {
    std::vector<Column> columns;
    for (const Property& property : properties) {
      if (!property.lengthType) columns.push_back(property.column);
    }
    return columns;
  }
  bool hasLists() const { return scalarColumns().size() != properties.size(); }
};

struct PlyHeader {
  std::string encoding;
  std::vector<Element> elements;
  /// PCL notes an organized cloud's height in the header.
  std::size_t rows = 1;
};

ScalarType scalarType(const LineReader& lines, std::size_t word) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> kTypes{
      {"char", Int8},       {"int8", Int8},      {"uchar", UInt8},     {"uint8", UInt8},   {"short", Int16},
      {"int16", Int16},     {"ushort", UInt16},  {"uint16", UInt16},   {"int", Int32},     {"int32", Int32},
      {"uint", UInt32},     {"uint32", UInt32},  {"int64", Int64},     {"uint64", UInt64}, {"float", Float32},
      {"float32", Float32}, {"double", Float64}, {"float64", Float64}, {"bool", UInt8}};
  const auto found = kTypes.find(lowerCase(lines.words()[word]));
  if (found == kTypes.end()) lines.fail(inQuotes(lines.words()[word]) + " is not a PLY type");
  return found->second;
}

Property readProperty(const LineReader& lines) {
  const auto& words = lines.words();
  const bool list = words.size() > 1 && lowerCase(words[1]) == "list";
  const std::size_t nameAt = list ? 4 : 2;
  if (words.size() <= nameAt) lines.fail("the property lacks a type or a name");
  Property property{{joined({words.begin() + static_cast<std::ptrdiff_t>(nameAt), words.end()}, " "),
                     scalarType(lines, nameAt - 1)},
                    {}};
  if (list) property.lengthType = scalarType(lines, 2);
  return property;
}

PlyHeader readHeader(LineReader& lines) {
  if (!lines.next() || lowerCase(lines.words()[0]) != "ply")
    throw Error("it does not start with \"ply\", as a PLY file must");
  if (std::ranges::count(lines.words(), "end_header") > 0)
    throw Error("its lines end in a carriage return alone; save it with LF or CRLF");
  PlyHeader header;
  while (lines.next()) {
    const auto& words = lines.words();
    const std::string key = lowerCase(words[0]);
    if (key == "end_header") return header;
    if (key == "format" && words.size() > 1) {
      header.encoding = lowerCase(words[1]);
    } else if (key == "element" && words.size() > 1) {
      header.elements.push_back({lowerCase(words[1]), lines.count(2), {}});
    } else if (key == "property" && !header.elements.empty()) {
      header.elements.back().properties.push_back(readProperty(lines));
    } else if (key == "obj_info" && words.size() == 3 && words[1] == "num_rows") {
      header.rows = parseCount(words[2]).value_or(1);
    } else if (key != "comment" && key != "obj_info") {
      lines.fail(inQuotes(words[0]) + " does not belong here in a PLY header");
    }
  }
  throw Error("the PLY header has no end_header line");
}

/// The data after the header. Each call consumes one element; with no builder its values are passed over.
class Body {
public:
  Body(LineReader& lines, const std::string& encoding, const Task& task)
      : m_lines(lines),
        m_bytes(lines.rest()),
        m_task(task),
        m_text(encoding == "ascii"),
        m_order(encoding == "binary_big_endian" ? std::endian::big : std::endian::little) {
    if (!m_text && encoding != "binary_big_endian" && encoding != "binary_little_endian") {
      throw Error("the format is " + inQuotes(encoding) +
                  ", not ascii, binary_little_endian or binary_big_endian");
    }
  }

  CloudBuilder::Encoding encoding() const {
    return m_text ? CloudBuilder::Encoding::Text : CloudBuilder::Encoding::Binary;
  }

  void requireRoomFor(const Element& element) const {
    if (m_text) return requireData(element.count, 2 * element.properties.size(), m_lines.rest().size() + 1);
    requireData(element.count, recordSize(element.scalarColumns()), m_bytes.size());
  }

  void read(const Element& element, CloudBuilder* builder) {
    if (element.properties.empty()) return;
    if (!m_text && !element.hasLists()) return readPacked(element, builder);
    if (m_text && !element.hasLists() && builder != nullptr) {
      const PlainRows rows(m_lines.rest(), m_task);
      if (const auto bytes = rows.read(element.count, {element.properties.size()}, *builder))
        return m_lines.skip(*bytes, element.count);
    }
    for (std::size_t row = 0; row < element.count; ++row) {
      if (row % kRowsPerReport == 0)
        m_task.report("Reading", static_cast<double>(row) / static_cast<double>(element.count));
      if (m_text) {
        readTextRow(element, row, builder);
      } else {
        readBinaryRow(element, row, builder);
      }
    }
  }

  /// Takes the list of vertices from each row.
  void readFaces(const Element& element, Polygons& polygons) {
    for (std::size_t row = 0; row < element.count && !element.properties.empty(); ++row) {
      if (row % kRowsPerReport == 0) m_task.throwIfCancelled();
      if (m_text && !m_lines.next()) failTruncated(element);
      std::size_t word = 0;
      const auto next = [&](ScalarType type) {
        return m_text ? m_lines.number(word++) : loadScalar(take(element, 1, sizeOf(type)), type, m_order);
      };
      for (const Property& property : element.properties) {
        const bool corners = property.lengthType && lowerCase(property.column.name).starts_with("vertex_ind");
        const double count = property.lengthType ? next(*property.lengthType) : 1;
        for (std::size_t i = 0; static_cast<double>(i) < count; ++i) {
          const double value = next(property.column.type);
          if (corners) polygons.addCorner(value);
        }
      }
      polygons.close();
    }
  }

  /// Whether more follows than a final line break or padding.
  bool hasMore() const {
    return (m_text ? m_lines.rest() : m_bytes).find_first_not_of(std::string_view("\0\x1a \t\r\n", 6)) !=
           std::string_view::npos;
  }

private:
  [[noreturn]] static void failTruncated(const Element& element) {
    throw Error(fmt::format("the file is truncated: it ends within the {} rows of {}",
                            formatCount(element.count), inQuotes(element.name)));
  }

  const char* take(const Element& element, double count, std::size_t size) {
    if (!(count >= 0 && count * static_cast<double>(size) <= static_cast<double>(m_bytes.size())))
      failTruncated(element);
    const char* start = m_bytes.data();
    m_bytes.remove_prefix(static_cast<std::size_t>(count) * size);
    return start;
  }

  void readPacked(const Element& element, CloudBuilder* builder) {
    const std::vector<Column> columns = element.scalarColumns();
    const char* data = take(element, static_cast<double>(element.count), recordSize(columns));
    if (builder != nullptr) builder->readBinary(packedRecords(columns, data), m_order, m_task);
  }

  void readBinaryRow(const Element& element, std::size_t row, CloudBuilder* builder) {
    std::size_t column = 0;
    for (const Property& property : element.properties) {
      const std::size_t size = sizeOf(property.column.type);
      if (const auto type = property.lengthType) {
        take(element, loadScalar(take(element, 1, sizeOf(*type)), *type, m_order), size);
      } else if (const char* value = take(element, 1, size); builder != nullptr) {
        builder->setFromBytes(column++, row, value, m_order);
      }
    }
  }

  double valueOf(std::size_t word) const {
    const std::string text = word < m_lines.words().size() ? lowerCase(m_lines.words()[word]) : "";
    if (text == "true") return 1;
    return text == "false" ? 0 : m_lines.number(word);
  }

  void readTextRow(const Element& element, std::size_t row, CloudBuilder* builder) {
    if (!m_lines.next()) failTruncated(element);
    // Of an element that is passed over, only the last row can show that the file was cut.
    if (builder == nullptr && (row + 1 < element.count || !m_lines.rest().empty())) return;
    const std::size_t words = m_lines.words().size();
    std::size_t word = 0;
    std::size_t column = 0;
    for (const Property& property : element.properties) {
      if (property.lengthType) {
        word += 1 + std::min(m_lines.count(word), words);
      } else if (builder == nullptr) {
        ++word;
      } else {
        const double value = valueOf(word);
        builder->set(column++, row, value, word < words ? m_lines.words()[word] : "");
        ++word;
      }
    }
    if (builder == nullptr && word > words) failTruncated(element);
    if (builder != nullptr && word != words)
      m_lines.fail(fmt::format("it has {}, but the header describes {}", formatCount(words, "value"), word));
  }

  LineReader& m_lines;
  std::string_view m_bytes;
  const Task& m_task;
  bool m_text;
  std::endian m_order;
};

struct Camera {
  Vec3d position;
  Rotation rotation;
};

/// PCL stores the viewpoint as the first three properties of a `camera` element, and the rows of its rotation
/// as the next nine.
std::optional<Camera> readCamera(Body& body, Element camera) {
  if (camera.name != "camera" || camera.count != 1 || camera.properties.size() < 3) return std::nullopt;
  for (std::size_t i = 0; i < camera.properties.size(); ++i) {
    std::string& name = camera.properties[i].column.name;
    if (i < 3 && name != std::string("view_p") + "xyz"[i]) return std::nullopt;
    if (i < 3) name = "xyz"[i];
    if (i >= 3 && (i >= 12 || name != fmt::format("{}_axis{}", "xyz"[i / 3 - 1], "xyz"[i % 3]))) name = "_";
  }
  CloudBuilder builder(camera.scalarColumns(), 1, body.encoding(), {});
  body.read(camera, &builder);
  const RawCloud values = std::move(builder).finish("");
  if (!isFinite(values.position(0).as<float>())) throw Error("the camera's position is not finite");
  if (values.fields.size() < 9) return Camera{values.position(0), {}};
  std::array<Vec3d, 3> rows{};
  for (int i = 0; i < 9; ++i) rows[i / 3][i % 3] = values.fields[i][0];
  return Camera{values.position(0), Rotation::ofRows(rows)};
}

RawCloud readVertices(Body& body, const Element& vertices, const std::string& encoding,
                      const ReadOptions& options) {
  body.requireRoomFor(vertices);
  CloudBuilder builder(vertices.scalarColumns(), vertices.count, body.encoding(), options);
  body.read(vertices, &builder);
  RawCloud cloud = std::move(builder).finish("PLY, " + encoding);
  for (const Property& property : vertices.properties) {
    if (property.lengthType)
      cloud.warnings.push_back("the per-vertex list " + inQuotes(property.column.name) + " was not read");
  }
  return cloud;
}

/// `polygons` may be null.
RawCloud readElements(std::string_view bytes, const ReadOptions& options, Polygons* polygons) {
  const std::optional<Utf8Text> narrowed = isWideText(bytes) ? std::optional(Utf8Text(bytes)) : std::nullopt;
  LineReader lines(narrowed ? narrowed->view() : bytes);
  const PlyHeader header = readHeader(lines);
  if (narrowed && header.encoding != "ascii")
    throw Error("it was saved as UTF-16 text, which ruins binary data");
  Body body(lines, header.encoding, options.task);
  std::optional<RawCloud> cloud;
  Camera camera{};
  for (const Element& element : header.elements) {
    if (element.name == "vertex") {
      if (cloud) throw Error("it has two vertex elements");
      cloud = readVertices(body, element, header.encoding, options);
    } else if (element.name == "face" && polygons != nullptr) {
      body.readFaces(element, *polygons);
    } else if (const auto found = readCamera(body, element)) {
      camera = *found;
    } else {
      body.read(element, nullptr);
    }
  }
  if (!cloud) throw Error("it has no vertex element");
  if (body.hasMore()) cloud->warnings.emplace_back("data after the header's last element was not read");
  if (header.rows > 1 && header.rows < cloud->size() && cloud->size() % header.rows == 0)
    cloud->rows = header.rows;
  for (const Element& element : header.elements) {
    if (element.name == "face") cloud->sources.front().faces = element.count;
  }
  cloud->viewpoint = camera.position;
  cloud->viewRotation = camera.rotation;
  return std::move(*cloud);
}

}  // namespace

RawCloud readPly(std::string_view bytes, const ReadOptions& options) {
  return readElements(bytes, options, nullptr);
}

bool plyHasFaces(std::string_view bytes) {
  const std::optional<Utf8Text> narrowed = isWideText(bytes) ? std::optional(Utf8Text(bytes)) : std::nullopt;
  LineReader lines(narrowed ? narrowed->view() : bytes);
  return std::ranges::any_of(readHeader(lines).elements, [](const Element& element) {
    return element.name == "face" && element.count > 0;
  });
}

Buffer<Vec3d> readPlyMesh(std::string_view bytes, Polygons& polygons, const Task& task) {
  const RawCloud cloud = readElements(bytes, {.task = task}, &polygons);
  Buffer<Vec3d> vertices(cloud.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = cloud.position(i);
  return vertices;
}

}  // namespace voxelscope
