#include "core/normals/save/point_formats.hpp"

#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/las/las_writer.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/pdal_reader.hpp"
#include "core/normals/save/column_changes.hpp"
#include "core/report/table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace voxelscope {
namespace {

using enum ScalarType;
constexpr const char* kComment = "Voxelscope normals; status 0 ok, 1 unstable, 2 none";

/// The input's columns and then the new ones.
std::vector<TypedColumn>& allColumns(PointsToSave& points) {
  std::ranges::move(points.added, std::back_inserter(points.table.columns));
  points.added.clear();
  return points.table.columns;
}

template <class AddRow>
void writeRows(std::size_t count, const WriteBytes& write, const Task& task, const AddRow& addRow) {
  constexpr std::size_t kRowsPerWrite = 1U << 15U;
  std::string rows;
  for (std::size_t begin = 0; begin < count; begin += kRowsPerWrite) {
    task.report("Saving", static_cast<double>(begin) / static_cast<double>(count));
    rows.clear();
    for (std::size_t i = begin; i < std::min(count, begin + kRowsPerWrite); ++i) addRow(rows, i);
    write(rows);
  }
}

void writeRecords(const PointTable& table, const WriteBytes& write, const Task& task) {
  writeRows(table.points, write, task, [&](std::string& rows, std::size_t i) {
    for (const TypedColumn& column : table.columns) rows += column.bytesAt(i);
  });
}

void noteLostWords(PointsToSave& points) {
  for (const WordColumn& column : points.table.words)
    points.losses.push_back("the column " + inQuotes(column.name) + " holds text, which only CSV keeps");
}

char kindOf(ScalarType type) {
  return withScalarType(
      type, []<class T>(T) { return std::is_floating_point_v<T> ? 'f' : (std::is_signed_v<T> ? 'i' : 'u'); });
}

/// The camera and the two obj_info lines are how PCL stores a viewpoint and an organized cloud's shape.
void writePly(PointsToSave& points, const WriteBytes& write, const Task& task) {
  constexpr std::array kTypeNames{"char", "uchar", "short", "ushort", "int",
                                  "uint", "",      "",      "float",  "double"};
  noteLostWords(points);
  unpackColours(points.table);
  makeColoursWhole(points.table, points.colours);
  splitLongIntegers(points.table);
  makeNamesPlain(allColumns(points));
  std::string header = fmt::format("ply\nformat binary_little_endian 1.0\ncomment {}\n", kComment);
  if (points.rows > 1)
    header += fmt::format("obj_info num_cols {}\nobj_info num_rows {}\n", points.table.points / points.rows,
                          points.rows);
  header += fmt::format("element vertex {}\n", points.table.points);
  for (const TypedColumn& column : points.table.columns)
    header +=
        fmt::format("property {} {}\n", kTypeNames.at(static_cast<std::size_t>(column.type)), column.name);

  PointTable camera{1};
  if (!(points.viewpoint == Vec3d{}) || points.viewRotation != Rotation()) {
    header += "element camera 1\n";
    const ScalarType ofPlace = points.table.find("x")->type == Float64 ? Float64 : Float32;
    for (int i = 0; i < 12; ++i) {
      TypedColumn& value =
          camera.columns.emplace_back(i < 3 ? fmt::format("view_p{}", "xyz"[i])
                                            : fmt::format("{}_axis{}", "xyz"[i / 3 - 1], "xyz"[i % 3]),
                                      i < 3 ? ofPlace : Float32, 1);
      value.set(0, i < 3 ? points.viewpoint[i] : points.viewRotation.rows().at(i / 3 - 1)[i % 3]);
      header +=
          fmt::format("property {} {}\n", kTypeNames.at(static_cast<std::size_t>(value.type)), value.name);
    }
  }
  write(header + "end_header\n");
  writeRecords(points.table, write, task);
  writeRecords(camera, write, {});
}

/// How many columns from `first` on are the parts of one field: name[0], name[1] and so on.
std::size_t partsFrom(const std::vector<TypedColumn>& columns, std::size_t first) {
  const std::string stem = columns[first].name.substr(0, columns[first].name.rfind('['));
  std::size_t count = 0;
  while (first + count < columns.size() &&
         columns[first + count].name == fmt::format("{}[{}]", stem, count) &&
         columns[first + count].type == columns[first].type)
    ++count;
  return std::max<std::size_t>(count, 1);
}

void writePcd(PointsToSave& points, const WriteBytes& write, const Task& task) {
  noteLostWords(points);
  packColours(points.table, points.colours);
  if (!narrowPositions(points.table))
    points.losses.emplace_back(
        "the positions are rounded to float32, since PCL and Open3D read no other from a PCD");
  std::vector<TypedColumn>& columns = allColumns(points);
  makeNamesPlain(columns, true);
  std::string names, sizes, types, counts;
  for (std::size_t i = 0; i < columns.size(); i += partsFrom(columns, i)) {
    const std::size_t parts = partsFrom(columns, i);
    names += " " + columns[i].name.substr(0, parts > 1 ? columns[i].name.rfind('[') : std::string::npos);
    sizes += fmt::format(" {}", sizeOf(columns[i].type));
    types += {' ', static_cast<char>(kindOf(columns[i].type) - 'a' + 'A')};
    counts += fmt::format(" {}", parts);
  }
  const Vec3d at = points.viewpoint;
  const auto [w, axis] = points.viewRotation;
  write(fmt::format(
      "# .PCD v0.7 - Point Cloud Data file format\n# {}\nVERSION 0.7\nFIELDS{}\nSIZE{}\nTYPE{}\nCOUNT{}\n"
      "WIDTH {}\nHEIGHT {}\nVIEWPOINT {} {} {} {} {} {} {}\nPOINTS {}\nDATA binary\n",
      kComment, names, sizes, types, counts, points.table.points / points.rows, points.rows, at.x, at.y, at.z,
      w, axis.x, axis.y, axis.z, points.table.points));
  writeRecords(points.table, write, task);
}

void appendNumber(std::string& row, const TypedColumn& column, std::size_t point, bool isPosition) {
  withScalarType(column.type, [&]<class T>(T) {
    const T value = loadScalar<T>(column.bytesAt(point).data(), std::endian::native);
    // Positions get a double's digits, since the readers of a CSV file parse doubles.
    if (isPosition || std::isnan(column[point])) {
      fmt::format_to(std::back_inserter(row), "{},", std::isnan(column[point]) ? NAN : column[point]);
    } else {
      fmt::format_to(std::back_inserter(row), "{},", +value);
    }
  });
}

void writeCsv(PointsToSave& points, const WriteBytes& write, const Task& task) {
  unpackColours(points.table);
  const PointTable& table = points.table;
  std::vector<std::string> names;
  std::ranges::transform(table.columns, std::back_inserter(names), &TypedColumn::name);
  // Where a column has both numbers and words, its cells are written as they came.
  std::vector<const WordColumn*> asWritten(names.size());
  std::vector<const WordColumn*> wordsAlone;
  for (const WordColumn& column : table.words) {
    const auto place = static_cast<std::size_t>(std::ranges::find(names, column.name) - names.begin());
    (place < asWritten.size() ? asWritten[place] : wordsAlone.emplace_back()) = &column;
  }
  for (const WordColumn* column : wordsAlone) names.push_back(column->name);
  std::ranges::transform(points.added, std::back_inserter(names), &TypedColumn::name);
  write(csvText(Table{names}));
  const std::array<const TypedColumn*, 3> axes{points.table.find("x"), points.table.find("y"),
                                               points.table.find("z")};
  writeRows(table.points, write, task, [&](std::string& rows, std::size_t i) {
    const auto appendWord = [&](const WordColumn& column) {
      (rows += csvText(Table{{column.words[i]}})).back() = ',';
    };
    for (std::size_t place = 0; place < asWritten.size(); ++place) {
      const TypedColumn& column = table.columns[place];
      if (asWritten[place] != nullptr && !asWritten[place]->words[i].empty()) {
        appendWord(*asWritten[place]);
      } else {
        appendNumber(rows, column, i, std::ranges::count(axes, &column) > 0);
      }
    }
    for (const WordColumn* column : wordsAlone) appendWord(*column);
    for (const TypedColumn& column : points.added) appendNumber(rows, column, i, false);
    rows.back() = '\n';
  });
}

void writeNpy(PointsToSave& points, const WriteBytes& write, const Task& task) {
  noteLostWords(points);
  unpackColours(points.table);
  makeNamesPlain(allColumns(points));
  std::string header = "{'descr': [";
  for (const TypedColumn& column : points.table.columns)
    header += fmt::format("('{}', '<{}{}'), ", column.name, kindOf(column.type), sizeOf(column.type));
  const std::size_t count = points.table.points;
  header += fmt::format(
      "], 'fortran_order': False, 'shape': ({}), }}",
      points.rows > 1 ? fmt::format("{}, {}", points.rows, count / points.rows) : fmt::format("{},", count));
  // Version 2 has room for any number of fields. The data starts at a multiple of 64 bytes.
  std::string start("\x93NUMPY\2\0size", 12);
  header.append(63 - (start.size() + header.size()) % 64, ' ') += '\n';
  storeAt<std::uint32_t>(start, 8, header.size());
  write(start + header);
  writeRecords(points.table, write, task);
}

void writeAsLas(PointsToSave& points, const WriteBytes& write, const Task& task) {
  noteLostWords(points);
  unpackColours(points.table);
  makeColoursWhole(points.table, points.colours);
  makeNamesPlain(points.table.columns);
  writeLas(std::move(points.table), points.added, nameBesideResults, [&](std::string_view bytes) {
    task.throwIfCancelled();
    write(bytes);
  });
}

void writeAsLaz(PointsToSave& points, const WriteBytes& write, const Task& task) {
  const TemporaryFolder folder;
  AtomicFile plain(folder / "in.las");
  writeAsLas(
      points, [&](std::string_view bytes) { plain.write(bytes); }, task);
  plain.commit();
  compressLas(folder / "in.las", folder / "out.laz", task);
  write(MappedFile(folder / "out.laz").bytes());
}

}  // namespace

std::span<const PointFormat> pointFormats() {
  static constexpr std::array kShort{"nx", "ny", "nz"};
  static constexpr std::array kOfLas{"NormalX", "NormalY", "NormalZ"};
  static constexpr std::array kFormats{
      PointFormat{".ply", "PLY", kShort, writePly},
      PointFormat{".pcd", "PCD", {"normal_x", "normal_y", "normal_z"}, writePcd},
      PointFormat{".csv", "CSV", kShort, writeCsv},
      PointFormat{".las", "LAS", kOfLas, writeAsLas},
      PointFormat{".laz", "LAZ", kOfLas, writeAsLaz},
      PointFormat{".npy", "NumPy", kShort, writeNpy}};
  return kFormats;
}

}  // namespace voxelscope
