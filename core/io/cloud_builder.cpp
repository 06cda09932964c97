#include "core/io/cloud_builder.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

constexpr std::size_t kBlockPoints = 4096;  // A block of records stays in cache while its columns are read.

std::string listNames(const std::vector<Column>& columns) {
  constexpr std::size_t kShown = 8;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(kShown, columns.size()); ++i)
    names.push_back(inQuotes(columns[i].name));
  if (columns.size() > kShown) names.emplace_back("...");
  return names.empty() ? "none" : joined(names, ", ");
}

// Files store channels as bytes, as 16-bit values or as fractions, and their types do not say which.
double colourScale(const std::array<const Field*, 3>& channels, std::size_t points) {
  double largest = 0;
  bool fractional = false;
  for (const Field* channel : channels) {
    for (std::size_t i = 0; i < points; ++i) {
      const double value = (*channel)[i];
      if (!std::isfinite(value)) continue;
      largest = std::max(largest, value);
      fractional = fractional || value != std::floor(value);
    }
  }
  if (largest > 255) return 255.0 / 65535;
  return fractional || largest == 1 ? (largest <= 1 ? 255 : 1) : 1;
}

/// Makes a colour from channels that run from 0 to 255.
Colour colourOf(Vec3d rgb) {
  const auto toByte = [](double value) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
  };
  return isFinite(rgb) ? Colour{toByte(rgb.x), toByte(rgb.y), toByte(rgb.z), 255} : Colour{};
}

template <class T>
void copyStrided(ColumnBytes from, std::size_t begin, std::size_t end, T* to) {
  for (std::size_t i = begin; i < end; ++i) std::memcpy(to + i, from.first + i * from.stride, sizeof(T));
}

}  // namespace

std::size_t recordSize(const std::vector<Column>& columns) {
  std::size_t size = 0;
  for (const Column& column : columns) size += sizeOf(column.type);
  return size;
}

std::vector<ColumnBytes> packedRecords(const std::vector<Column>& columns, const char* data) {
  const std::size_t stride = recordSize(columns);
  std::vector<ColumnBytes> layout;
  for (const Column& column : columns) {
    layout.push_back({data, stride});
    data += sizeOf(column.type);
  }
  return layout;
}

void requireData(std::size_t points, std::size_t recordBytes, std::size_t available) {
  if (recordBytes == 0 || points <= available / recordBytes) return;
  throw Error(fmt::format("the file is truncated: its header promises {}, but there is data for at most {}",
                          formatCount(points, "point"), formatCount(available / recordBytes)));
}

CloudBuilder::CloudBuilder(std::vector<Column> columns, std::size_t points, Encoding encoding,
                           const ReadOptions& options)
    : m_columns(std::move(columns)), m_targets(m_columns.size()), m_points(points), m_table(options.table) {
  if (m_columns.size() > kMostColumns)
    throw Error("a point has more than " + formatCount(kMostColumns, "value"));
  assignRoles();

  std::size_t bytesPerPoint = 0;
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    const bool single = fitsFloat32(m_columns[i].type);
    if (m_targets[i].role == Role::Position && !single) m_cloud.declaresDoubles = true;
    if (m_targets[i].role != Role::Padding) bytesPerPoint += single ? sizeof(float) : sizeof(double);
  }
  const bool wide = m_cloud.declaresDoubles || encoding == Encoding::Text;
  requireRoomForPoints(points, bytesPerPoint + (wide ? sizeof(Vec3d) : 0));

  if (wide) {
    m_cloud.positions = Buffer<Vec3d>(points);
  } else {
    m_cloud.positions = Buffer<Vec3f>(points, options.memory);
  }
  for (Field& field : m_cloud.fields) std::visit([&](auto& values) { values.resize(points); }, field.values);
  const auto isColour = [](const Target& target) { return target.role == Role::PackedColour; };
  if (std::any_of(m_targets.begin(), m_targets.end(), isColour)) m_cloud.colours.resize(points);
  for (std::size_t i = 0; m_table != nullptr && i < m_columns.size(); ++i) {
    const bool allDigits = encoding == Encoding::Text && m_targets[i].role == Role::Position;
    m_kept.emplace_back(m_columns[i].name, allDigits ? ScalarType::Float64 : m_columns[i].type,
                        m_targets[i].role == Role::Padding ? 0 : points);
  }
}

void CloudBuilder::assignRoles() {
  std::set<std::string> seen;
  bool hasColour = false;
  bool hasAlpha = false;
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    const std::string name = lowerCase(m_columns[i].name);
    if (name == "_") continue;
    if (!seen.insert(name).second) throw Error("the field " + inQuotes(m_columns[i].name) + " appears twice");
    if (name == "x" || name == "y" || name == "z") {
      m_targets[i] = {Role::Position, name[0] - 'x'};
    } else if ((name == "rgb" || name == "rgba") && sizeOf(m_columns[i].type) == 4 && !hasColour) {
      m_targets[i] = {Role::PackedColour};
      hasColour = true;
      hasAlpha = name == "rgba";
    } else {
      addField(i);
    }
  }
  if (!seen.contains("x") || !seen.contains("y") || !seen.contains("z")) {
    throw Error("it has no x, y and z fields; its fields are " + listNames(m_columns));
  }
  if (hasAlpha) {
    m_alphaField = m_cloud.fields.size();
    m_cloud.fields.push_back({seen.contains("alpha") ? "rgba alpha" : "alpha", Buffer<float>()});
  }
}

void CloudBuilder::addField(std::size_t column) {
  m_targets[column] = {Role::Field, static_cast<int>(m_cloud.fields.size())};
  Field& field = m_cloud.fields.emplace_back(Field{m_columns[column].name, Buffer<float>()});
  if (!fitsFloat32(m_columns[column].type)) field.values = Buffer<double>();
}

void CloudBuilder::readBinary(std::span<const ColumnBytes> layout, std::endian order, const Task& task) {
  // Most files start each record with a point just as memory holds one.
  auto* points = std::get_if<Buffer<Vec3f>>(&m_cloud.positions);
  bool whole = points != nullptr && m_table == nullptr && order == std::endian::native && layout.size() >= 3;
  for (int axis = 0; axis < 3 && whole; ++axis)
    whole = m_targets[axis].role == Role::Position && m_targets[axis].index == axis &&
            m_columns[axis].type == ScalarType::Float32 && layout[axis].stride == layout[0].stride &&
            layout[axis].first - layout[0].first == axis * std::ptrdiff_t{sizeof(float)};
  Chunks::ofSize(m_points, kBlockPoints).forEach([&](std::size_t, std::size_t begin, std::size_t end) {
    task.throwIfCancelled();
    if (whole) copyStrided(layout[0], begin, end, points->data());
    for (std::size_t column = whole ? 3 : 0; column < layout.size(); ++column)
      readColumn(column, layout[column], order, begin, end);
  });
}

void CloudBuilder::readColumn(std::size_t column, ColumnBytes bytes, std::endian order, std::size_t begin,
                              std::size_t end) {
  const Target target = m_targets[column];
  const auto decodeInto = [&](auto* values, std::size_t valueStride) {
    withScalarType(m_columns[column].type, [&](auto zero) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto value = static_cast<std::remove_pointer_t<decltype(values)>>(
            loadScalar<decltype(zero)>(bytes.first + i * bytes.stride, order));
        std::memcpy(reinterpret_cast<char*>(values) + i * valueStride, &value, sizeof value);
      }
    });
  };
  if (begin == end) return;
  for (std::size_t i = begin; m_table != nullptr && target.role != Role::Padding && i < end; ++i)
    m_kept[column].setBytes(i, bytes.first + i * bytes.stride, order);
  if (target.role == Role::Position) {
    std::visit([&](auto& positions) { decodeInto(&positions[0][target.index], sizeof positions[0]); },
               m_cloud.positions);
  } else if (target.role == Role::Field && m_columns[column].type == ScalarType::Float32 &&
             order == std::endian::native) {
    copyStrided(bytes, begin, end, std::get<Buffer<float>>(m_cloud.fields[target.index].values).data());
  } else if (target.role == Role::Field) {
    std::visit([&](auto& values) { decodeInto(values.data(), sizeof values[0]); },
               m_cloud.fields[target.index].values);
  } else if (target.role == Role::PackedColour) {
    for (std::size_t i = begin; i < end; ++i) {
      setPackedColour(i, loadScalar<std::uint32_t>(bytes.first + i * bytes.stride, order));
    }
  }
}

void CloudBuilder::setFromBytes(std::size_t column, std::size_t point, const char* bytes, std::endian order) {
  readColumn(column, {bytes, 0}, order, point, point + 1);
}

void CloudBuilder::set(std::size_t column, std::size_t point, double value) {
  const Target target = m_targets[column];
  const auto store = [value]<class T>(T& place) { place = static_cast<T>(value); };
  if (m_table != nullptr && target.role != Role::Padding) m_kept[column].set(point, value);
  if (target.role == Role::Position) {
    std::visit([&](auto& positions) { store(positions[point][target.index]); }, m_cloud.positions);
  } else if (target.role == Role::Field) {
    std::visit([&](auto& values) { store(values[point]); }, m_cloud.fields[target.index].values);
  } else if (target.role == Role::PackedColour) {
    const bool asFloat = m_columns[column].type == ScalarType::Float32;
    if (asFloat ? std::isnan(value) : !(std::abs(value) < 0x1p32)) {
      setPackedColour(point, 0);
      m_cloud.colours[point].a = 0;  // The text has lost the colour's bits.
    } else {
      setPackedColour(point, static_cast<std::uint32_t>(asFloat ? floatBits(static_cast<float>(value))
                                                                : static_cast<std::int64_t>(value)));
    }
  }
}

void CloudBuilder::set(std::size_t column, std::size_t point, double value, std::string_view digits) {
  set(column, point, value);
  if (m_table != nullptr && m_targets[column].role != Role::Padding) m_kept[column].setDigits(point, digits);
}

void CloudBuilder::setPackedColour(std::size_t point, std::uint32_t bits) {
  const auto byte = [bits](unsigned shift) { return static_cast<std::uint8_t>(bits >> shift); };
  m_cloud.colours[point] = {byte(16), byte(8), byte(0), 255};
  if (m_alphaField) std::get<Buffer<float>>(m_cloud.fields[*m_alphaField].values)[point] = byte(24);
}

void CloudBuilder::gatherColourChannels() {
  constexpr std::array<std::array<const char*, 3>, 3> kSpellings{
      {{"red", "green", "blue"}, {"r", "g", "b"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}}};
  for (const auto& names : kSpellings) {
    const std::array channels{m_cloud.field(names[0]), m_cloud.field(names[1]), m_cloud.field(names[2])};
    if (!m_cloud.colours.empty() || std::count(channels.begin(), channels.end(), nullptr) > 0) continue;
    const bool bytes = std::any_of(m_columns.begin(), m_columns.end(), [&](const Column& column) {
      return column.name == channels[0]->name && column.type == ScalarType::UInt8;
    });
    const double scale = bytes ? 1 : colourScale(channels, m_points);
    m_cloud.colours.resize(m_points);
    parallelForItems(m_points, [&](std::size_t i) {
      const Vec3d rgb{(*channels[0])[i], (*channels[1])[i], (*channels[2])[i]};
      m_cloud.colours[i] = colourOf(rgb * scale);
    });
    // Deeper channels hold more than the colours do, so they stay as fields.
    if (!bytes) return;
    std::erase_if(m_cloud.fields, [&](const Field& field) {
      return std::count(names.begin(), names.end(), lowerCase(field.name)) > 0;
    });
  }
}

/// A Gaussian splat keeps its colour as the constant term of spherical harmonics.
void CloudBuilder::colourSplats() {
  constexpr double kConstantHarmonic = 0.28209479177387814;
  const std::array terms{m_cloud.field("f_dc_0"), m_cloud.field("f_dc_1"), m_cloud.field("f_dc_2")};
  if (!m_cloud.colours.empty() || std::ranges::count(terms, nullptr) > 0) return;
  m_cloud.colours.resize(m_points);
  parallelForItems(m_points, [&](std::size_t i) {
    const Vec3d term{(*terms[0])[i], (*terms[1])[i], (*terms[2])[i]};
    m_cloud.colours[i] = colourOf((Vec3d{0.5, 0.5, 0.5} + term * kConstantHarmonic) * 255);
  });
}

void CloudBuilder::warnOfRoundedIntegers() {
  for (std::size_t i = 0; i < m_columns.size(); ++i) {
    const ScalarType type = m_columns[i].type;
    if (m_targets[i].role != Role::Field || (type != ScalarType::Int64 && type != ScalarType::UInt64))
      continue;
    const auto& values = std::get<Buffer<double>>(m_cloud.fields[m_targets[i].index].values);
    if (std::any_of(values.begin(), values.end(), [](double value) { return std::abs(value) > 0x1p53; })) {
      m_cloud.warnings.push_back("the 64-bit field " + inQuotes(m_columns[i].name) +
                                 " is rounded to 16 digits");
    }
  }
}

void CloudBuilder::handOverColumns() {
  *m_table = {m_points};
  for (std::size_t i = 0; i < m_kept.size(); ++i) {
    TypedColumn& column = m_kept[i];
    // Text that declares float32 may still hold georeferenced positions, with more digits than that.
    bool fits = column.type != m_columns[i].type;
    for (std::size_t point = 0; fits && point < m_points; ++point)
      fits = !std::isfinite(column[point]) || isNearZero({{}, {std::abs(column[point]), 0, 0}});
    if (m_targets[i].role != Role::Padding)
      m_table->columns.push_back(fits ? column.as(m_columns[i].type) : std::move(column));
  }
}

RawCloud CloudBuilder::finish(std::string format) && {
  if (m_table != nullptr) {
    handOverColumns();
  } else {
    warnOfRoundedIntegers();
  }
  gatherColourChannels();
  colourSplats();
  m_cloud.sources = {{.name = {}, .format = std::move(format), .points = m_points}};
  return std::move(m_cloud);
}

}  // namespace voxelscope
