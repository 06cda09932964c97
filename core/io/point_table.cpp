#include "core/io/point_table.hpp"

#include "core/base/text.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <map>

namespace voxelscope {

void TypedColumn::set(std::size_t point, double value) {
  withScalarType(type, [&]<class T>(T stored) {
    if constexpr (std::is_floating_point_v<T>) {
      stored = static_cast<T>(value);
    } else if (!std::isnan(value)) {
      using Limits = std::numeric_limits<T>;
      stored = std::round(value) >= static_cast<double>(Limits::max())
                   ? Limits::max()
                   : static_cast<T>(std::max<double>(std::round(value), Limits::min()));
    }
    std::memcpy(&bytes[point * sizeof stored], &stored, sizeof stored);
  });
}

void TypedColumn::setBytes(std::size_t point, const char* from, std::endian order) {
  char* to = &bytes[point * sizeOf(type)];
  order == std::endian::native ? std::copy_n(from, sizeOf(type), to)
                               : std::reverse_copy(from, from + sizeOf(type), to);
}

void TypedColumn::setDigits(std::size_t point, std::string_view digits) {
  withScalarType(type, [&]<class T>(T value) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == sizeof(double)) {
      const auto [end, failure] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
      if (failure == std::errc() && end == digits.data() + digits.size())
        std::memcpy(&bytes[point * sizeof value], &value, sizeof value);
    }
  });
}

bool TypedColumn::isWholeWithin(double low, double high) const {
  for (std::size_t i = 0; i < size(); ++i) {
    const double value = (*this)[i];
    if (!(value >= low && value <= high && value == std::floor(value))) return false;
  }
  return true;
}

TypedColumn TypedColumn::as(ScalarType other) const {
  if (other == type) return *this;
  TypedColumn converted(name, other, size());
  for (std::size_t i = 0; i < size(); ++i) converted.set(i, (*this)[i]);
  return converted;
}

TypedColumn* PointTable::find(std::string_view name) {
  const auto found = std::ranges::find(columns, lowerCase(name),
                                       [](const TypedColumn& column) { return lowerCase(column.name); });
  return found != columns.end() ? &*found : nullptr;
}

void PointTable::append(PointTable more) {
  if (find("red") != nullptr || more.find("red") != nullptr) {
    unpackColours(*this);
    unpackColours(more);
  }
  const auto placesIn = [](const PointTable& table) {
    std::map<std::string, std::size_t> places;
    for (std::size_t i = 0; i < table.columns.size(); ++i)
      places.emplace(lowerCase(table.columns[i].name), i);
    return places;
  };
  const auto addMissing = [&](PointTable& to, const PointTable& from) {
    const auto present = placesIn(to);
    for (const TypedColumn& column : from.columns) {
      if (present.contains(lowerCase(column.name))) continue;
      // A packed colour is bits, and has no NaN.
      const bool packed = lowerCase(column.name).starts_with("rgb") && sizeOf(column.type) == 4;
      TypedColumn& blank =
          to.columns.emplace_back(column.name, packed ? column.type : ScalarType::Float32, to.points);
      for (std::size_t i = 0; i < to.points && !packed; ++i) blank.set(i, NAN);
    }
  };
  addMissing(*this, more);
  addMissing(more, *this);
  const auto places = placesIn(more);
  for (TypedColumn& column : columns) {
    const TypedColumn& other = more.columns[places.at(lowerCase(column.name))];
    const bool packed =
        lowerCase(column.name).starts_with("rgb") && sizeOf(column.type) == 4 && sizeOf(other.type) == 4;
    if (column.type != other.type && !packed)
      column = column.as(fitsFloat32(column.type) && fitsFloat32(other.type) ? ScalarType::Float32
                                                                             : ScalarType::Float64);
    column.bytes += packed ? other.bytes : other.as(column.type).bytes;
  }
  for (WordColumn& column : more.words) {
    if (std::ranges::count(words, column.name, &WordColumn::name) == 0)
      words.push_back({column.name, std::vector<std::string>(points)});
    std::ranges::move(column.words,
                      std::back_inserter(std::ranges::find(words, column.name, &WordColumn::name)->words));
  }
  points += more.points;
  for (WordColumn& column : words) column.words.resize(points);
  if (las && !(more.las && las->append(*more.las))) las->points.clear();
}

void PointTable::setPositions(std::span<const Vec3d> positions) {
  for (int axis = 0; axis < 3; ++axis) {
    TypedColumn& column = *find(std::string(1, "xyz"[axis]));
    column = {column.name, ScalarType::Float64, points};
    for (std::size_t i = 0; i < points; ++i) column.set(i, positions[i][axis]);
  }
}

void unpackColours(PointTable& table) {
  const bool hasAlpha = table.find("rgb") == nullptr;
  const TypedColumn* found = table.find(hasAlpha ? "rgba" : "rgb");
  if (found == nullptr || sizeOf(found->type) != 4 || table.find("red") != nullptr) return;
  std::vector<TypedColumn> channels;
  for (const std::size_t byte : {2, 1, 0, 3}) {
    if (byte == 3 && !hasAlpha) break;
    TypedColumn& channel = channels.emplace_back(std::array{"blue", "green", "red", "alpha"}.at(byte),
                                                 ScalarType::UInt8, table.points);
    for (std::size_t i = 0; i < table.points; ++i) channel.bytes[i] = found->bytes[4 * i + byte];
  }
  table.columns.insert(table.columns.erase(table.columns.begin() + (found - table.columns.data())),
                       channels.begin(), channels.end());
}

PointTable tableOf(const RawCloud& cloud) {
  PointTable table{cloud.size()};
  const auto add = [&](const std::string& name, ScalarType type, const auto& valueOf) {
    TypedColumn& column = table.columns.emplace_back(name, type, table.points);
    for (std::size_t i = 0; i < table.points; ++i) column.set(i, valueOf(i));
  };
  const auto real = [](const auto& variant) {
    return variant.index() == 0 ? ScalarType::Float32 : ScalarType::Float64;
  };
  for (int axis = 0; axis < 3; ++axis)
    add(std::string(1, "xyz"[axis]), real(cloud.positions),
        [&](std::size_t i) { return cloud.position(i)[axis]; });
  for (const auto& [name, channel] :
       {std::pair("red", &Colour::r), {"green", &Colour::g}, {"blue", &Colour::b}}) {
    if (!cloud.colours.empty() && cloud.field(name) == nullptr)
      add(name, ScalarType::UInt8, [&, member = channel](std::size_t i) { return cloud.colours[i].*member; });
  }
  for (const Field& field : cloud.fields)
    add(field.name, real(field.values), [&](std::size_t i) { return field[i]; });
  return table;
}

}  // namespace voxelscope
