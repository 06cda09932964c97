#include "core/base/memory.hpp"
#include "core/base/tensor.hpp"
#include "core/base/text.hpp"
#include "core/io/column_names.hpp"
#include "core/io/not_a_cloud.hpp"
#include "core/io/npy_header.hpp"
#include "core/io/record_table.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr std::size_t kMostUsualColumns = 16;

/// Takes the next text in single quotes off `text`.
std::optional<std::string> takeQuoted(std::string_view& text) {
  const std::size_t open = text.find('\'');
  const std::size_t close = open == std::string_view::npos ? open : text.find('\'', open + 1);
  if (close == std::string_view::npos) return std::nullopt;
  std::string quoted(text.substr(open + 1, close - open - 1));
  text = trimmed(text.substr(close + 1));
  return quoted;
}

/// The size of a field that holds no number: padding, text or a date.
std::optional<std::uint64_t> bytesOfNoNumber(std::string_view type) {
  if (type.size() < 3 || std::string_view("VSUMm").find(type[1]) == std::string_view::npos)
    return std::nullopt;
  const auto count = parseCount(type.substr(2, type.find('[') - 2));
  return count && type[1] == 'U' ? 4 * std::min<std::uint64_t>(*count, kMostColumns) : count;
}

void setRows(const std::vector<std::size_t>& grid, RecordTable& table) {
  double points = 1;
  for (const std::size_t extent : grid) points *= static_cast<double>(extent);
  table.points = static_cast<std::size_t>(points);
  table.rows = grid.size() == 2 && table.points > 0 ? grid[0] : 1;
}

/// Lays out a structured array, whose type is a list such as [('x', '<f4'), ('', '|V4'), ('rgb', '|u1',
/// (3,))].
RecordTable structuredTable(const NpyHeader& header) {
  RecordTable table;
  std::optional<std::endian> order;
  std::string_view fields = header.type;
  while (const auto name = takeQuoted(fields)) {
    const bool nested = trimmed(fields.substr(std::min<std::size_t>(1, fields.size()))).starts_with('[');
    const auto typeText = takeQuoted(fields);
    if (nested || !typeText) throw Error("its field " + inQuotes(*name) + " is not a plain number");
    const auto padding = bytesOfNoNumber(*typeText);
    if (padding && !name->empty())
      table.warnings.push_back("the field " + inQuotes(*name) + " holds no numbers, and was not read");
    const NpyType type = NpyType::named(padding ? "|u1" : *typeText);
    if (type.half ||
        (sizeOf(type.scalar) > 1 && std::exchange(order, type.order).value_or(type.order) != type.order))
      throw Error("its field " + inQuotes(*name) +
                  " is float16 or has a byte order of its own; save it as float32");
    auto count = static_cast<double>(padding.value_or(1));
    for (const std::size_t extent :
         fields.starts_with(',') ? parseNpyShape(trimmed(fields.substr(1))) : std::vector<std::size_t>())
      count *= static_cast<double>(extent);
    if (!(count + static_cast<double>(table.columns.size()) <= kMostColumns))
      throw Error("a point has more than " + formatCount(kMostColumns, "value"));
    for (int k = 0; k < count; ++k)
      table.columns.push_back(
          {padding ? "_" : (count == 1 ? *name : fmt::format("{}[{}]", *name, k)), type.scalar});
  }
  if (table.columns.empty()) throw Error("its type has no fields");
  header.requireData(recordSize(table.columns));
  table.bytes = packedRecords(table.columns, header.data.data());
  table.order = order.value_or(std::endian::little);
  setRows(header.firstAxisFastest ? std::vector(header.shape.rbegin(), header.shape.rend()) : header.shape,
          table);
  return table;
}

RecordTable plainTable(const NpyHeader& header) {
  const NpyType type = NpyType::named(header.type);
  header.requireData(sizeOf(type.scalar));
  std::vector<std::size_t> grid = header.shape;
  const auto usual = [](std::size_t extent) { return extent >= 3 && extent <= kMostUsualColumns; };
  const bool channelsFirst = grid.size() == 2 && usual(grid[0]) && grid[1] > kMostUsualColumns;
  const std::size_t columns = grid.empty() ? 0 : (channelsFirst ? grid[0] : grid.back());
  if (!(grid.size() == 2 && columns >= 3 && columns <= kMostColumns) && !(grid.size() == 3 && usual(columns)))
    throw Error("its shape is " + shapeText(grid) + ", and a cloud's is [points, 3 or more]");
  grid.erase(channelsFirst ? grid.begin() : grid.end() - 1);
  if (header.firstAxisFastest) std::ranges::reverse(grid);

  RecordTable table{
      .columns = std::vector<Column>(columns, {"", type.half ? ScalarType::Float32 : type.scalar}),
      .bytes = {},
      .order = type.order};
  setRows(grid, table);
  if (!channelsFirst && header.shape[0] == 3 && columns > 3)
    table.warnings.push_back(fmt::format(
        "it was taken as {} of {} values each; if its first axis is x, y and z, save it with that axis last",
        formatCount(table.points, "point"), columns));
  const char* data = header.data.data();
  if (type.half) {
    requireMemory(4.0 * static_cast<double>(table.points * columns), "widening its values");
    auto widened = std::make_shared<Buffer<float>>(table.points * columns);
    for (std::size_t i = 0; i < widened->size(); ++i)
      (*widened)[i] = static_cast<float>(type.load(data + 2 * i));
    data = reinterpret_cast<const char*>(widened->data());
    table.order = std::endian::native;
    table.storage = std::move(widened);
  }
  const std::size_t size = sizeOf(table.columns[0].type);
  const bool planar = channelsFirst != header.firstAxisFastest;
  const std::size_t columnStep = size * (planar || table.points == 0 ? table.points : 1);
  for (std::size_t i = 0; i < columns; ++i)
    table.bytes.push_back({data + i * columnStep, size * (planar ? 1 : columns)});
  return table;
}

}  // namespace

RecordTable npyTable(std::string_view bytes, const ImportChoices& given) {
  const NpyHeader header(bytes);
  RecordTable table = header.structured() ? structuredTable(header) : plainTable(header);
  std::vector<std::string> own;
  for (const Column& column : table.columns) own.push_back(column.name);
  if (given.columns.empty()) {
    refuseNamedPoses(own);
    refusePosesAndMatrices(table.firstValues());
  }

  const auto named = given.columns.empty() ? namesFromHeader(own) : std::nullopt;
  ColumnNames found = named ? *named
                            : (given.columns.empty() ? namesFromValues(table.firstValues())
                                                     : ColumnNames{namesFromUser(given.columns, own)});
  if (header.structured() && !named && given.columns.empty())
    found.doubt = "it has no x, y and z fields, but " + namesText(own);
  for (std::size_t i = 0; i < own.size(); ++i) table.columns[i].name = found.names[i];
  table.description =
      "NumPy array " + shapeText(header.shape) + (named ? "" : "; taken as " + namesText(found.names));
  table.doubt = found.doubt;
  table.stated = found.stated;
  // numpy.save can be called twice on one open file.
  if (header.data.find("\x93NUMPY", table.points * (header.structured()
                                                        ? recordSize(table.columns)
                                                        : table.columns.size() *
                                                              sizeOf(NpyType::named(header.type).scalar))) !=
      std::string_view::npos)
    table.warnings.emplace_back("it holds another array after the first, which was not read");
  table.remedy = "name the columns, as in --columns x,y,z or --columns _,x,y,z";
  return table;
}

bool npyHoldsCloud(std::string_view bytes) {
  // A small map, as [C, y, x], has the shape of a narrow organized cloud.
  constexpr std::size_t kWidestSmallMap = 16;
  const RecordTable table = npyTable(bytes, {});
  return table.rows == 1 || table.points / table.rows > kWidestSmallMap;
}

RawCloud readNpyCloud(std::string_view bytes, const ReadOptions& options) {
  return npyTable(bytes, options.import).read(options);
}

}  // namespace voxelscope
