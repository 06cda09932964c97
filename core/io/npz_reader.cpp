// NumPy's archives: one array has the points, and others with as many rows are their fields.

#include "core/base/tensor.hpp"
#include "core/base/text.hpp"
#include "core/io/import_preview.hpp"
#include "core/io/npy_header.hpp"
#include "core/io/npz.hpp"
#include "core/io/point_arrays.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

constexpr std::size_t kMostUsualColumns = 16;

using Member = NpzArchive::Member;

bool couldBePoints(const Member& member) {
  const std::vector<std::size_t>& shape = member.shape;
  const auto usual = [](std::size_t extent) { return extent >= 3 && extent <= kMostUsualColumns; };
  // A pose or a camera matrix often lies beside the points.
  const bool matrix = shape.size() == 2 && shape[0] <= 4 && shape[1] <= 4;
  return member.structured || (!matrix && shape.size() >= 2 && shape.size() <= 3 &&
                               (usual(shape.back()) || (shape.size() == 2 && usual(shape[0]))));
}

/// The arrays that may hold the points. One with a usual name outranks the others. An array called x stands
/// for itself, y and z.
std::vector<Member> candidatesIn(const std::vector<Member>& members) {
  static const std::set<std::string> kUsual{"points",    "point",       "xyz",         "pts",   "coord",
                                            "coords",    "coordinates", "vertices",    "verts", "pos",
                                            "positions", "pointcloud",  "point_cloud", "cloud", "pc",
                                            "pcd",       "lidar"};
  static const std::set<std::string> kFields{"normal",  "normals", "color", "colors",   "colour",
                                             "colours", "rgb",     "faces", "triangles"};
  const auto has = [&](const char* name) {
    return std::ranges::any_of(members, [&](const Member& member) {
      return lowerCase(member.name) == name && member.shape.size() == 1;
    });
  };
  std::vector<Member> named;
  std::vector<Member> others;
  for (const Member& member : members) {
    const std::string name = lowerCase(member.name);
    if ((kUsual.contains(name) && (member.structured || member.shape.size() > 1)) ||
        (name == "x" && has("x") && has("y") && has("z"))) {
      named.push_back(member);
    } else if (couldBePoints(member) && !kFields.contains(name)) {
      others.push_back(member);
    }
  }
  return named.empty() ? others : named;
}

std::string doubtOver(const std::vector<Member>& candidates) {
  return "more than one of its arrays could be the points: " + listOf(candidates);
}

Member choosePoints(const std::vector<Member>& members, const std::string& wanted) {
  if (const auto named = std::ranges::find(members, wanted, &Member::name); !wanted.empty()) {
    if (named == members.end())
      throw Error("it has no array " + inQuotes(wanted) + "; its arrays are " + listOf(members));
    return *named;
  }
  const std::vector<Member> candidates = candidatesIn(members);
  if (candidates.empty())
    throw Error("none of its arrays is [points, 3 or more]; they are " + listOf(members));
  if (candidates.size() > 1) throw AmbiguousInput(doubtOver(candidates), "choose one with --array");
  return candidates[0];
}

/// Nothing unless it has plain numbers for so many points.
std::optional<PointArray> arrayOf(const NpzArchive& archive, const Member& member, std::size_t points) {
  double values = 1;
  for (const std::size_t extent : member.shape) values *= static_cast<double>(extent);
  const std::size_t width =
      values == static_cast<double>(points) || member.shape.empty() ? 1 : member.shape.back();
  if (member.structured || member.shape.empty() || width == 0 || width > 1024 ||
      values != static_cast<double>(points * width))
    return std::nullopt;
  const std::string bytes = archive.read(member);
  const NpyHeader header(bytes);
  NpyType type{};
  if (!refusalOf([&] { type = NpyType::named(header.type); }).empty() ||
      (header.firstAxisFastest && member.shape.size() > 2))
    return std::nullopt;
  header.requireData(sizeOf(type.scalar));

  const std::size_t size = sizeOf(type.scalar);
  std::string packed;
  for (std::size_t i = 0; i < points * width; ++i) {
    const char* value = &header.data[size * (header.firstAxisFastest ? i % width * points + i / width : i)];
    const auto widened = static_cast<float>(type.half ? type.load(value) : 0);
    packed += type.half ? std::string_view(reinterpret_cast<const char*>(&widened), sizeof widened)
                        : std::string_view(value, size);
  }
  return PointArray::packed(member.name, type.half ? ScalarType::Float32 : type.scalar, width,
                            std::move(packed), type.half ? std::endian::native : type.order);
}

/// Each column of the table as an array of its own, in this machine's byte order.
std::vector<PointArray> arraysOf(const RecordTable& table) {
  std::vector<PointArray> arrays;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const Column& column = table.columns[i];
    if (column.name == "_") continue;
    std::string values;
    for (std::size_t point = 0; point < table.points; ++point)
      values.append(table.bytes[i].first + point * table.bytes[i].stride, sizeOf(column.type));
    arrays.push_back(PointArray::packed(column.name, column.type, 1, std::move(values), table.order));
  }
  return arrays;
}

}  // namespace

RawCloud readNpz(std::string_view bytes, const ReadOptions& options) {
  const NpzArchive archive(bytes);
  const std::vector<Member> members = archive.members();
  const Member main = choosePoints(members, options.import.topic);
  const bool oneAxis = !main.structured && main.shape.size() == 1;

  const std::string mainBytes = oneAxis ? "" : archive.read(main);
  const RecordTable own = oneAxis ? RecordTable{.columns = {},
                                                .bytes = {},
                                                .points = main.shape[0],
                                                .description = "an array for each axis"}
                                  : npyTable(mainBytes, options.import);
  if (!own.doubt.empty()) throw AmbiguousInput(own.doubt, own.remedy);
  std::vector<PointArray> arrays = arraysOf(own);
  std::vector<Member> unread;
  for (const Member& member : members) {
    options.task.throwIfCancelled();
    if (member.index == main.index && !oneAxis) continue;
    if (auto array = arrayOf(archive, member, own.points)) {
      arrays.push_back(std::move(*array));
    } else {
      unread.push_back(member);
    }
  }
  if (arrays.empty()) throw Error("its array " + inQuotes(main.name) + " holds no plain numbers");

  RecordTable table = tableOfArrays(arrays);
  table.rows = own.rows;
  table.warnings = own.warnings;
  table.description =
      oneAxis ? ".npz, " + own.description : ".npz, " + inQuotes(main.name) + ", " + own.description;
  if (!unread.empty())
    table.warnings.push_back("these of its arrays have no number for each point, and were not read: " +
                             listOf(unread));
  return table.read(options);
}

void previewNpz(std::string_view bytes, ImportPreview& preview) {
  const std::vector<Member> candidates = candidatesIn(NpzArchive(bytes).members());
  for (const Member& member : candidates) preview.parts.push_back({member.name, shapeText(member.shape)});
  if (candidates.size() > 1 && preview.choices.topic.empty()) preview.doubt = doubtOver(candidates);
}

}  // namespace voxelscope
