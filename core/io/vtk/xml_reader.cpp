// VTK's XML formats that list their points: .vtp, and .vtu with it.

#include "core/base/text.hpp"
#include "core/io/point_arrays.hpp"
#include "core/io/vtk/vtk_values.hpp"

#include <boost/archive/iterators/binary_from_base64.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <lz4.h>
#include <pugixml.hpp>
#include <zlib.h>

namespace voxelscope {
namespace {

constexpr const char* kTruncated = "the file is truncated or damaged: an array lacks values";

/// Hands out an array's bytes, from raw data or from base64. VTK pads base64 after an array's header too, so
/// it is decoded four letters at a time.
class ArrayStream {
public:
  ArrayStream(std::string_view data, bool base64) : m_data(data), m_base64(base64) {}

  std::string take(std::uint64_t count) {
    if (count > m_data.size() + m_spare.size()) throw Error(kTruncated);
    std::string bytes = std::exchange(m_spare, {});
    if (!m_base64) {
      bytes = m_data.substr(0, count);
      m_data.remove_prefix(count);
    }
    while (bytes.size() < count) decodeFour(bytes);
    m_spare = bytes.substr(count);
    bytes.resize(count);
    return bytes;
  }

private:
  void decodeFour(std::string& bytes) {
    namespace iterators = boost::archive::iterators;
    using Decoder = iterators::transform_width<iterators::binary_from_base64<const char*>, 8, 6>;
    std::array<char, 4> letters{};
    for (char& letter : letters) {
      while (!m_data.empty() && static_cast<unsigned char>(m_data[0]) <= ' ') m_data.remove_prefix(1);
      if (m_data.empty()) throw Error(kTruncated);
      letter = m_data[0];
      m_data.remove_prefix(1);
    }
    const auto padding = std::min<std::ptrdiff_t>(std::ranges::count(letters, '='), 3);
    std::ranges::replace(letters, '=', 'A');
    try {
      std::copy_n(Decoder(letters.data()), 3 - padding, std::back_inserter(bytes));
    } catch (const iterators::dataflow_exception&) {
      throw Error(kTruncated);
    }
  }

  std::string_view m_data;
  bool m_base64;
  /// Decoded, and not yet handed out.
  std::string m_spare;
};

class XmlFile {
public:
  explicit XmlFile(std::string_view bytes) {
    // Appended data is no XML, so the document is closed before it.
    const std::size_t appended = bytes.find("<AppendedData");
    std::string xml(bytes.substr(0, appended));
    if (appended != std::string_view::npos) {
      const std::size_t mark = bytes.find('_', appended);
      if (mark == std::string_view::npos) throw Error(kTruncated);
      m_appendedIsBase64 = bytes.substr(appended, mark - appended).find("base64") != std::string_view::npos;
      m_appended = bytes.substr(mark + 1);
      xml += "</VTKFile>";
    }
    if (const auto parsed = m_document.load_buffer(xml.data(), xml.size()); !parsed)
      throw Error("it is truncated, or its XML is damaged: " + lowerCase(parsed.description()));
    root = m_document.child("VTKFile");
    if (!root) throw Error("it is XML, and no VTKFile");
    m_order = std::string_view(root.attribute("byte_order").value()) == "BigEndian" ? std::endian::big
                                                                                    : std::endian::little;
    m_wideSizes = std::string_view(root.attribute("header_type").value()) == "UInt64";
    m_compressor = root.attribute("compressor").value();
  }

  /// Nothing for an array of text or of bits.
  std::optional<PointArray> arrayOf(pugi::xml_node node, std::size_t points, bool isPositions) const {
    const std::string name = node.attribute("Name").value();
    auto type = vtkType(node.attribute("type").value());
    if (!type) return std::nullopt;
    const std::size_t width = node.attribute("NumberOfComponents").as_uint(1);
    if (width > kMostColumns || (isPositions && width != 3))
      throw Error("its array " + inQuotes(name) + " has the wrong number of components");
    const std::string_view format = node.attribute("format").value();
    std::string_view text = node.text().get();
    if (format == "ascii") {
      if (isPositions) type = ScalarType::Float64;  // Text keeps all of its digits.
      return PointArray::packed(name, *type, width, takeNumbers(text, points * width, *type, name),
                                std::endian::native);
    }
    if (format == "appended")
      text =
          m_appended.substr(std::min<std::uint64_t>(node.attribute("offset").as_ullong(), m_appended.size()));
    ArrayStream stream(text, format != "appended" || m_appendedIsBase64);
    return PointArray::packed(name, *type, width,
                              points > 0 ? takeValues(stream, points * width * sizeOf(*type)) : "", m_order);
  }

  pugi::xml_node root;

private:
  std::uint64_t takeSize(ArrayStream& stream) const {
    const std::string bytes = stream.take(m_wideSizes ? 8 : 4);
    return m_wideSizes ? loadScalar<std::uint64_t>(bytes.data(), m_order)
                       : loadScalar<std::uint32_t>(bytes.data(), m_order);
  }

  void unpack(const std::string& packed, std::span<char> block) const {
    uLongf size = block.size();
    if (m_compressor == "vtkLZ4DataCompressor") {
      size = LZ4_decompress_safe(packed.data(), block.data(), static_cast<int>(packed.size()),
                                 static_cast<int>(size));
    } else if (m_compressor != "vtkZLibDataCompressor") {
      throw Error("it is compressed with " + inQuotes(m_compressor) +
                  "; save it with ZLib, LZ4 or no compressor");
    } else if (uncompress(reinterpret_cast<Bytef*>(block.data()), &size,
                          reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK) {
      throw Error(kTruncated);
    }
    if (size != block.size()) throw Error(kTruncated);
  }

  std::string takeValues(ArrayStream& stream, std::size_t wanted) const {
    constexpr std::uint64_t kBestRatio = 1032;
    const std::uint64_t first = takeSize(stream);
    if (m_compressor.empty()) {
      if (first < wanted) throw Error(kTruncated);
      return stream.take(wanted);
    }
    const std::uint64_t blockSize = takeSize(stream);
    const std::uint64_t lastSize = takeSize(stream);
    std::vector<std::uint64_t> packedSizes;
    while (packedSizes.size() < first) packedSizes.push_back(takeSize(stream));
    std::string values;
    for (std::size_t i = 0; i < packedSizes.size(); ++i) {
      const std::string packed = stream.take(packedSizes[i]);
      const std::uint64_t size = i + 1 == packedSizes.size() && lastSize > 0 ? lastSize : blockSize;
      if (size > wanted - values.size() || size > kBestRatio * packed.size() ||
          std::max(size, packed.size()) > INT32_MAX)
        throw Error(kTruncated);
      values.resize(values.size() + size);
      unpack(packed, std::span(values).last(size));
    }
    if (values.size() != wanted) throw Error(kTruncated);
    return values;
  }

  pugi::xml_document m_document;
  std::string_view m_appended;
  bool m_appendedIsBase64 = false;
  std::endian m_order = std::endian::little;
  bool m_wideSizes = false;
  std::string m_compressor;
};

RawCloud readPiece(const XmlFile& file, pugi::xml_node piece, const ReadOptions& options) {
  const std::size_t points = piece.attribute("NumberOfPoints").as_ullong();
  requireRoomForPoints(points, sizeof(Vec3d));
  const pugi::xml_node stored = piece.child("Points").child("DataArray");
  const auto positions = file.arrayOf(stored, points, true);
  if (!positions) throw Error("a piece of it has no points");
  std::vector<PointArray> arrays{*positions};
  arrays[0].role = PointArray::Role::Positions;

  std::vector<std::string> warnings;
  const pugi::xml_node data = piece.child("PointData");
  for (const pugi::xml_node node : data.children()) {
    options.task.throwIfCancelled();
    const std::string name = node.attribute("Name").value();
    auto array = file.arrayOf(node, points, false);
    if (!array) {
      warnings.push_back("its array " + inQuotes(name) + " holds no numbers, and was not read");
      continue;
    }
    if (name == data.attribute("Normals").value()) array->role = PointArray::Role::Normals;
    if (name == data.attribute("Scalars").value() && array->type == ScalarType::UInt8)
      array->role = PointArray::Role::Colours;
    arrays.push_back(std::move(*array));
  }
  RecordTable table = tableOfArrays(arrays);
  table.warnings = warnings;
  RawCloud cloud = table.read(options);
  cloud.declaresDoubles = vtkType(stored.attribute("type").value()) == ScalarType::Float64;
  return cloud;
}

}  // namespace

RawCloud readXmlVtk(std::string_view bytes, const ReadOptions& options) {
  const XmlFile file(bytes);
  const std::string kind = file.root.attribute("type").value();
  if (kind != "PolyData" && kind != "UnstructuredGrid")
    throw Error("its data set is " + inQuotes(kind) + ", and only PolyData and UnstructuredGrid are read");
  const auto pieces = file.root.child(kind.c_str()).children("Piece");
  ReadOptions each = options;
  if (std::distance(pieces.begin(), pieces.end()) > 1) each.table = nullptr;

  std::vector<RawCloud> parts;
  std::size_t faces = 0;
  double points = 0;
  for (const pugi::xml_node piece : pieces) {
    // Pieces can all point at the same data.
    if ((points += piece.attribute("NumberOfPoints").as_double()) > 100.0 * static_cast<double>(bytes.size()))
      throw Error(kTruncated);
    parts.push_back(readPiece(file, piece, each));
    faces += piece.attribute("NumberOfPolys").as_ullong();
  }
  if (parts.empty()) throw Error("it has no piece with points");
  RawCloud cloud = mergeClouds(std::move(parts));
  cloud.scans.clear();
  cloud.sources = {{.name = {}, .format = "VTK XML, " + kind, .points = cloud.size(), .faces = faces}};
  return cloud;
}

}  // namespace voxelscope
