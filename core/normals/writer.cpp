#include "core/normals/writer.hpp"

#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

namespace voxelscope {
namespace {

static_assert(std::endian::native == std::endian::little, "binary output is written as it lies in memory");

constexpr std::size_t kVoxelsPerWrite = 1U << 15U;

/// Other tools read float32 positions best, so float64 is used only where float32 would move them by over a
/// thousandth of a voxel. `bounds` is in working coordinates.
bool needsDoubles(const Box<double>& bounds, bool hasOrigin, const Coordinates& coordinates, double voxel) {
  if (coordinates.projects()) return true;
  if (!hasOrigin || bounds.empty()) return false;
  const Vec3d farthest = highest(bounds.max, -bounds.min);
  return std::ldexp(1.0, std::ilogb(std::max({farthest.x, farthest.y, farthest.z})) - 24) > voxel / 1000;
}

/// A result on its way into a file, in that file's coordinates.
struct Output {
  explicit Output(const NormalsResult& saved) : result(saved), positions(saved.voxels.size()) {
    Box<double> bounds;
    for (std::size_t i = 0; i < positions.size(); ++i)
      bounds.add(positions[i] = result.position(result.voxels[i]));
    doubles = needsDoubles(bounds, !(result.origin == Vec3d{}), result.coordinates, result.settings.voxel);
    result.coordinates.toFile(positions);
    if (!(viewpoint == Vec3d{})) result.coordinates.toFile({&viewpoint, 1});
  }

  Vec3f normalOf(const Voxel& voxel) const {
    return result.coordinates.normalToFile(voxel.normal.as<double>()).as<float>();
  }

  std::string comment() const {
    return fmt::format("Voxelscope normals: voxel {}, radius {}; status 0 ok, 1 unstable, 2 none",
                       result.settings.askedVoxel(), result.settings.radius);
  }

  const NormalsResult& result;
  Buffer<Vec3d> positions;
  Vec3d viewpoint = result.viewpoint;
  bool doubles = false;
};

template <class T>
void append(std::string& out, const T& value) {
  out.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void appendPosition(std::string& out, const Output& output, Vec3d position) {
  if (output.doubles) return append(out, position);
  append(out, position.as<float>());
}

void binaryRow(std::string& out, const Output& output, std::size_t row) {
  const Voxel& voxel = output.result.voxels[row];
  appendPosition(out, output, output.positions[row]);
  append(out, output.normalOf(voxel));
  append(out, voxel.curvature);
  append(out, voxel.points);
  append(out, voxel.neighbours());
  append(out, voxel.status());
}

void csvRow(std::string& out, const Output& output, std::size_t row) {
  const Voxel& voxel = output.result.voxels[row];
  // Positions get a double's digits, since the readers of a CSV file parse doubles.
  const Vec3d p = output.positions[row];
  const Vec3f n = output.normalOf(voxel);
  fmt::format_to(std::back_inserter(out), "{},{},{},{},{},{},{},{},{},{}\n", p.x, p.y, p.z, n.x, n.y, n.z,
                 voxel.curvature, voxel.points, voxel.neighbours(), statusName(voxel.status()));
}

std::string csvHeader(const Output&) {
  return "x,y,z,nx,ny,nz,curvature,points,neighbours,status\n";
}

std::string pcdHeader(const Output& output) {
  const Vec3d at = output.viewpoint;
  const auto [w, axis] = output.result.viewRotation;
  return fmt::format(
      "# .PCD v0.7 - Point Cloud Data file format\n"
      "# {0}\n"
      "VERSION 0.7\n"
      "FIELDS x y z normal_x normal_y normal_z curvature points neighbours status\n"
      "SIZE 4 4 4 4 4 4 4 4 4 1\n"
      "TYPE F F F F F F F U U U\n"
      "COUNT 1 1 1 1 1 1 1 1 1 1\n"
      "WIDTH {1}\n"
      "HEIGHT 1\n"
      "VIEWPOINT {2} {3} {4} {5} {6} {7} {8}\n"
      "POINTS {1}\n"
      "DATA binary\n",
      output.comment(), output.positions.size(), at.x, at.y, at.z, w, axis.x, axis.y, axis.z);
}

/// PLY has no viewpoint of its own. This is how PCL stores one.
bool plyNeedsCamera(const Output& output) {
  return !(output.viewpoint == Vec3d{}) || output.result.viewRotation != Rotation();
}

void plyEnding(std::string& out, const Output& output) {
  if (!plyNeedsCamera(output)) return;
  appendPosition(out, output, output.viewpoint);
  for (const Vec3d row : output.result.viewRotation.rows()) append(out, row.as<float>());
}

std::string plyHeader(const Output& output) {
  const char* type = output.doubles ? "double" : "float";
  std::string camera = fmt::format(
      "element camera 1\nproperty {0} view_px\nproperty {0} view_py\nproperty {0} view_pz\n", type);
  for (int i = 0; i < 9; ++i) camera += fmt::format("property float {}_axis{}\n", "xyz"[i / 3], "xyz"[i % 3]);
  return fmt::format(
      "ply\n"
      "format binary_little_endian 1.0\n"
      "comment {2}\n"
      "element vertex {1}\n"
      "property {0} x\nproperty {0} y\nproperty {0} z\n"
      "property float nx\nproperty float ny\nproperty float nz\n"
      "property float curvature\nproperty uint points\nproperty uint neighbours\nproperty uchar status\n"
      "{3}end_header\n",
      type, output.positions.size(), output.comment(), plyNeedsCamera(output) ? camera : "");
}

struct Format {
  const char* extension;
  const char* name;
  std::string (*header)(const Output&);
  void (*row)(std::string&, const Output&, std::size_t);
  void (*ending)(std::string&, const Output&) = nullptr;
  /// Whether positions in float64 are of use to any of the format's usual readers.
  bool holdsFloat64 = true;
  /// Who reads those, where PCL reads the format but cannot.
  const char* float64Readers = nullptr;
};

constexpr std::array kFormats{
    Format{.extension = ".pcd", .name = "PCD", .header = pcdHeader, .row = binaryRow, .holdsFloat64 = false},
    Format{.extension = ".ply",
           .name = "PLY",
           .header = plyHeader,
           .row = binaryRow,
           .ending = plyEnding,
           .float64Readers = "Open3D and PDAL"},
    Format{.extension = ".csv", .name = "CSV", .header = csvHeader, .row = csvRow}};

std::string listOf(const char* Format::*column) {
  std::vector<std::string> cells(kFormats.size());
  std::ranges::transform(kFormats, cells.begin(), column);
  return listed(cells, "or");
}

const Format& formatOf(const std::string& path) {
  for (const Format& format : kFormats) {
    if (hasExtension(path, format.extension)) return format;
  }
  throw UsageError(path + ": normals are saved as " + normalsExtensionsText());
}

void requireFloat64(const Format& format, const std::string& path) {
  if (format.holdsFloat64) return;
  std::vector<std::string> others;
  for (const Format& other : kFormats) {
    if (!other.holdsFloat64) continue;
    others.emplace_back(other.extension);
    if (other.float64Readers != nullptr)
      others.back() += fmt::format(", which {} read in full", other.float64Readers);
  }
  throw Error(fmt::format(
      "{}: these coordinates need float64, and PCL and Open3D read a {}'s as float32 alone. Save as {}", path,
      format.name, joined(others, ", or as ")));
}

}  // namespace

std::vector<NormalsFormat> normalsFormats(bool float64) {
  std::vector<NormalsFormat> formats;
  for (const Format& format : kFormats) {
    if (float64 && !format.holdsFloat64) continue;
    formats.push_back({format.extension, format.name});
    if (float64 && format.float64Readers != nullptr)
      formats.back().label +=
          fmt::format(" with float64 positions, for {} but not PCL", format.float64Readers);
  }
  return formats;
}

std::string normalsExtensionsText() {
  return listOf(&Format::extension);
}

std::string normalsFormatsText() {
  return listOf(&Format::name);
}

void checkNormalsPath(const std::string& path) {
  formatOf(path);
  const AtomicFile trial(path);
}

bool savesAsFloat64(const Cloud& cloud, double voxel) {
  return needsDoubles(cloud.bounds, !(cloud.origin == Vec3d{}), cloud.coordinates, voxel);
}

std::string checkNormalsFormat(const std::string& path, const Cloud& cloud, double voxel) {
  if (!savesAsFloat64(cloud, voxel)) return {};
  const Format& format = formatOf(path);
  requireFloat64(format, path);
  if (format.float64Readers == nullptr) return {};
  return fmt::format(
      "{}: these coordinates need float64. {} read that from a {}; PCL's point types cannot hold it.", path,
      format.float64Readers, format.name);
}

void saveNormals(const NormalsResult& result, const std::string& path, const Task& task) {
  const Format& format = formatOf(path);
  const Output output(result);
  if (output.doubles) requireFloat64(format, path);
  AtomicFile file(path);
  file.write(format.header(output));

  const std::size_t count = result.voxels.size();
  std::string rows;
  for (std::size_t begin = 0; begin < count; begin += kVoxelsPerWrite) {
    task.report("Saving", static_cast<double>(begin) / static_cast<double>(count));
    rows.clear();
    for (std::size_t i = begin; i < std::min(count, begin + kVoxelsPerWrite); ++i)
      format.row(rows, output, i);
    file.write(rows);
  }
  rows.clear();
  if (format.ending != nullptr) format.ending(rows, output);
  file.write(rows);
  file.commit();
}

}  // namespace voxelscope
