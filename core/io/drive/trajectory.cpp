#include "core/io/drive/trajectory.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/pose_values.hpp"
#include "core/io/text/number_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace voxelscope {
namespace {

using Row = NumberRows::Row;

Pose rigidPose(std::span<const double> matrix, std::size_t line) {
  const std::string what = fmt::format("line {}: its matrix", line);
  if (matrix.size() == 16 &&
      !(length(Vec3d{matrix[12], matrix[13], matrix[14]}) + std::abs(matrix[15] - 1) < 1e-6))
    throw Error(what + " must have 0, 0, 0, 1 as its last row. Is it transposed?");
  requireRigid(poseOf(matrix), what);
  return poseOf(matrix);
}

/// Open3D's logs have a row of three numbers before each matrix.
Trajectory stackedMatrices(std::vector<Row> rows) {
  std::erase_if(rows, [](const Row& row) { return row.values.size() == 3; });
  const std::size_t height = rows.size() == 3 ? 3 : 4;
  Trajectory trajectory{{}, {}, true};
  std::vector<double> matrix;
  for (const Row& row : rows) {
    if (row.values.size() != 4)
      throw Error(fmt::format("line {}: a matrix's row must have 4 numbers", row.line));
    matrix.insert(matrix.end(), row.values.begin(), row.values.end());
    if (matrix.size() == 4 * height)
      trajectory.poses.push_back(rigidPose(std::exchange(matrix, {}), row.line));
  }
  if (!matrix.empty() || rows.empty()) throw Error("its last matrix lacks rows");
  return trajectory;
}

/// The columns of x, y, z, qx, qy, qz and qw, where a header names them, as TUM's, EuRoC's and rostopic's do.
std::optional<std::array<std::size_t, 7>> namedColumns(const std::vector<std::string>& header) {
  std::array<std::size_t, 7> columns{};
  columns.fill(SIZE_MAX);
  for (std::size_t i = 0; i < header.size(); ++i) {
    const std::string_view name = trimmed(std::string_view(header[i]).substr(0, header[i].find('(')));
    const bool turns = name.starts_with('q') || name.find("orientation") != std::string_view::npos;
    const std::string_view first = name.substr(0, name.find(' '));
    const std::size_t axis = first.empty() || first == "index" ? std::string_view::npos
                                                               : std::string_view("xyzw").find(first.back());
    if (axis < (turns ? 4 : 3))
      columns.at(axis + (turns ? 3 : 0)) = std::min(columns.at(axis + (turns ? 3 : 0)), i);
  }
  return std::ranges::count(columns, SIZE_MAX) == 0 ? std::optional(columns) : std::nullopt;
}

Pose quaternionPose(const Row& row, const std::array<std::size_t, 7>& columns) {
  std::array<double, 7> values{};
  std::ranges::transform(columns, values.begin(), [&](std::size_t column) {
    return column < row.values.size() ? row.values[column] : NAN;
  });
  const std::optional<Pose> pose = poseOfQuaternion(values);
  if (!pose)
    throw Error(fmt::format("line {}: it is no finite position with a quaternion of length 1", row.line));
  return *pose;
}

}  // namespace

double asSeconds(double time) {
  while (std::abs(time) > 1e11 && std::isfinite(time)) time /= 1000;
  return time;
}

std::optional<Pose> Trajectory::at(double seconds) const {
  constexpr double kMostOutside = 0.1;
  constexpr double kLongestGap = 5;
  const auto after = static_cast<std::size_t>(std::ranges::lower_bound(times, seconds) - times.begin());
  if (times.empty() || std::isnan(seconds)) return std::nullopt;
  if (after > 0 && after < times.size() && times[after] - times[after - 1] <= kLongestGap)
    return poseBetween(poses[after - 1], poses[after],
                       (seconds - times[after - 1]) / (times[after] - times[after - 1]));
  if (after < times.size() && times[after] - seconds <= kMostOutside) return poses[after];
  if (after > 0 && seconds - times[after - 1] <= kMostOutside) return poses[after - 1];
  return std::nullopt;
}

Trajectory parseTrajectory(std::string_view bytes) {
  const NumberRows table = readNumberRows(bytes);
  const std::size_t width = table.rows.back().values.size();
  if (width == 4) return stackedMatrices(table.rows);

  auto columns = namedColumns(table.header);
  const std::size_t usual = table.rows.front().values.size();
  if (!columns && (usual == 7 || usual == 8)) {
    auto& inOrder = columns.emplace();
    std::iota(inOrder.begin(), inOrder.end(), usual - 7);
  }
  if (!columns && usual != 12 && usual != 13 && usual != 16 && usual != 17)
    throw Error(fmt::format(
        "its rows have {} numbers. A pose has 12, as KITTI's, or 8, as TUM's: time x y z qx qy qz qw",
        usual));
  const bool timed = columns ? std::ranges::min(*columns) > 0 : usual % 4 == 1;

  // rostopic's first column is when a message arrived.
  const auto stamp = std::ranges::find_if(
      table.header, [](const std::string& name) { return name.ends_with("header.stamp"); });
  const std::size_t timeColumn =
      stamp != table.header.end() && table.header.size() == usual ? stamp - table.header.begin() : 0;

  Trajectory trajectory{{}, {}, !columns};
  for (const Row& row : table.rows) {
    if (row.values.size() != usual)
      throw Error(fmt::format("line {}: it has {}, and the first row {}", row.line,
                              formatCount(row.values.size(), "number"), usual));
    trajectory.poses.push_back(columns ? quaternionPose(row, *columns)
                                       : rigidPose(std::span(row.values).subspan(timed ? 1 : 0), row.line));
    if (!timed) continue;
    const double time = asSeconds(row.values[timeColumn]);
    if (!std::isfinite(time) || (!trajectory.times.empty() && time < trajectory.times.back()))
      throw Error(fmt::format("line {}: its time is not a number, or is before the last row's", row.line));
    trajectory.times.push_back(time);
  }
  return trajectory;
}

Trajectory openTrajectory(const std::string& path) {
  try {
    return parseTrajectory(MappedFile(path).bytes());
  } catch (const Error& failure) {
    throw Error(path + ": " + failure.what());
  }
}

}  // namespace voxelscope
