// Points with normals. CGAL writes both on each row. Older programs write a count, the points, and then the
// normals.

#include "core/base/text.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/line_reader.hpp"
#include "core/io/text/table_reader.hpp"
#include "core/io/text/utf8_text.hpp"

namespace voxelscope {

RawCloud readPwn(std::string_view bytes, const ReadOptions& options) {
  const Utf8Text text(bytes);
  LineReader lines(text.view());
  const std::size_t points =
      lines.next() && lines.words().size() == 1 ? parseCount(lines.words()[0]).value_or(0) : 0;
  std::size_t rows = 0;
  for (LineReader ahead = lines; points > 0 && ahead.next() && ahead.words().size() == 3;) ++rows;
  if (rows <= points) return readTextTable(text.view(), TextKind::Xyzn, options);
  if (rows != 2 * points)
    throw Error("it counts " + formatCount(points, "point") + ", and its " + formatCount(rows, "row") +
                " are not those and their normals");

  std::vector<Column> columns;
  for (const char* name : {"x", "y", "z", "nx", "ny", "nz"}) columns.push_back({name, ScalarType::Float32});
  CloudBuilder builder(columns, points, CloudBuilder::Encoding::Text, options);
  for (std::size_t row = 0; row < rows && lines.next(); ++row) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      builder.set(row / points * 3 + axis, row % points, lines.number(axis));
  }
  return std::move(builder).finish("PWN, the points and then their normals");
}

}  // namespace voxelscope
