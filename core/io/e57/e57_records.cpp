#include "core/io/e57/e57_records.hpp"

#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

template <class T>
T valueAt(std::string_view bytes, std::size_t offset) {
  if (offset + sizeof(T) > bytes.size()) throw Error("it is damaged: a packet of points is cut short");
  return loadScalar<T>(&bytes[offset], std::endian::little);
}

std::string_view typeOf(pugi::xml_node element) {
  return element.attribute("type").value();
}

// pugixml does not parse the number, since its parsing follows the locale.
double numberIn(std::string_view text, std::string_view owner) {
  const auto value = trimmed(text).empty() ? 0 : parseNumber(trimmed(text));
  if (!value) throw Error("its " + inQuotes(owner) + " holds " + inQuotes(text) + ", which is not a number");
  return *value;
}

double attributeOf(pugi::xml_node element, const char* name, double absent) {
  return element.attribute(name).empty() ? absent : numberIn(element.attribute(name).value(), element.name());
}

E57Field describeField(pugi::xml_node element) {
  const std::string_view name = element.name();
  E57Field field{std::string(name.substr(name.find(':') + 1)), typeOf(element) == "Float"};
  if (field.isFloat) {
    field.bits = std::string_view(element.attribute("precision").value()) == "single" ? 32 : 64;
    field.lowest = attributeOf(element, "minimum", -INFINITY);
    field.highest = attributeOf(element, "maximum", INFINITY);
    return field;
  }
  field.minimum = element.attribute("minimum").as_llong(INT64_MIN);
  const std::int64_t maximum = element.attribute("maximum").as_llong(INT64_MAX);
  if (maximum < field.minimum)
    throw Error("its field " + inQuotes(name) + " has a maximum below its minimum");
  field.bits =
      std::bit_width(static_cast<std::uint64_t>(maximum) - static_cast<std::uint64_t>(field.minimum));
  field.scale = attributeOf(element, "scale", 1);
  field.offset = attributeOf(element, "offset", 0);
  field.lowest = static_cast<double>(field.minimum) * field.scale + field.offset;
  field.highest = static_cast<double>(maximum) * field.scale + field.offset;
  return field;
}

/// Collects the leaves of a prototype. Each leaf has a stream, in the order they are found.
class Leaves : public pugi::xml_tree_walker {
public:
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element && typeOf(node) != "Structure" && typeOf(node) != "Vector")
      found.push_back(node);
    return true;
  }

  std::vector<pugi::xml_node> found;
};

std::vector<std::string> readStreams(const E57Pages& pages, std::uint64_t section, std::size_t count,
                                     const Task& task) {
  constexpr std::size_t kSectionHeadBytes = 32;
  constexpr std::size_t kPacketHeadBytes = 4;
  constexpr char kPoints = 1;

  const std::string head = pages.read(section, kSectionHeadBytes);
  const auto length = valueAt<std::uint64_t>(head, 8);
  if (head[0] != kPoints || length > pages.size() - section)
    throw Error("it is damaged: a scan's points are not where its index says");

  std::vector<std::string> streams(count);
  for (std::uint64_t at = pages.logical(valueAt<std::uint64_t>(head, 16)); at < section + length;) {
    task.throwIfCancelled();
    const std::string packet =
        pages.read(at, 1 + valueAt<std::uint16_t>(pages.read(at, kPacketHeadBytes), 2));
    at += packet.size();
    if (packet[0] != kPoints) continue;  // An index, or padding.
    if (valueAt<std::uint16_t>(packet, 4) != count)
      throw Error("it is damaged: a packet of points has other fields than its scan");
    std::size_t start = 6 + 2 * count;
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t size = valueAt<std::uint16_t>(packet, 6 + 2 * i);
      if (start + size > packet.size()) throw Error("it is damaged: a packet of points is cut short");
      streams[i].append(packet, start, size);
      start += size;
    }
  }
  return streams;
}

}  // namespace

double e57Number(pugi::xml_node element, double absent) {
  if (!element) return absent;
  return numberIn(element.child_value(), element.name()) * attributeOf(element, "scale", 1) +
         attributeOf(element, "offset", 0);
}

double E57Field::operator[](std::size_t point) const {
  const std::size_t first = point * bits;
  const char* bytes = &stream[first / 8];
  if (isFloat)
    return bits == 32 ? loadScalar<float>(bytes, std::endian::little)
                      : loadScalar<double>(bytes, std::endian::little);

  __uint128_t window = 0;
  for (unsigned i = 0; 8 * i < first % 8 + bits; ++i)
    window |= __uint128_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  const auto stored = static_cast<std::uint64_t>(window >> first % 8 & ((__uint128_t{1} << bits) - 1));
  return static_cast<double>(static_cast<std::int64_t>(stored + static_cast<std::uint64_t>(minimum))) *
             scale +
         offset;
}

E57Records::E57Records(const E57Pages& pages, pugi::xml_node element, const Task& task) {
  const auto count = parseCount(element.attribute("recordCount").value());
  if (!count) throw Error("a scan in it has no count of points");
  requireRoomForPoints(*count, sizeof(Vec3d));
  points = *count;
  if (points == 0) return;

  Leaves leaves;
  element.child("prototype").traverse(leaves);
  if (leaves.found.size() > kMostColumns)
    throw Error("a point has more than " + formatCount(kMostColumns, "value"));
  std::vector<std::string> streams = readStreams(
      pages, pages.logical(element.attribute("fileOffset").as_ullong()), leaves.found.size(), task);

  for (std::size_t i = 0; i < streams.size(); ++i) {
    if (typeOf(leaves.found[i]) == "String") continue;
    E57Field& field = fields.emplace_back(describeField(leaves.found[i]));
    field.stream = std::move(streams[i]);
    if (field.bits > 0) requireData(points, 1, 8 * field.stream.size() / field.bits);
  }
  // Only the size of its data keeps a scan's count honest.
  if (points > pages.size() &&
      std::ranges::all_of(fields, [](const E57Field& field) { return field.bits == 0; }))
    throw Error("it is damaged: a scan promises " + formatCount(points, "point") + ", and holds no data");
}

const E57Field* E57Records::find(std::string_view name) const {
  const auto found = std::ranges::find(fields, name, &E57Field::name);
  return found != fields.end() ? &*found : nullptr;
}

}  // namespace voxelscope
