#include "core/io/drive/trajectory.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/drive/pose_columns.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/pose_values.hpp"
#include "core/io/read_input.hpp"
#include "core/io/text/number_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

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

Pose quaternionPose(const Row& row, const PoseColumns& columns) {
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
  const auto first = std::ranges::find_if(table.rows, [](const Row& row) { return row.values.size() != 3; });
  if (first != table.rows.end() && first->values.size() == 4) return stackedMatrices(table.rows);

  const std::size_t usual = table.rows.front().values.size();
  const std::optional<PoseColumns> columns = poseColumnsOf(table.header, usual);
  if (!columns && usual != 12 && usual != 13 && usual != 16 && usual != 17)
    throw Error(fmt::format(
        "its rows have {} numbers. A pose has 12, as KITTI's, or 8, as TUM's: time x y z qx qy qz qw",
        usual));
  const bool headed = columns && table.header.size() == usual;
  const std::size_t named = headed ? timeColumnOf(table.header).value_or(usual) : usual;
  // A time that is written as a date is not read.
  const bool hasNamedTime = named < usual && !std::isnan(table.rows[0].values[named]);
  const bool timed = hasNamedTime || (columns ? std::ranges::min(*columns) > 0 : usual % 4 == 1);

  Trajectory trajectory{{}, {}, !columns};
  for (const Row& row : table.rows) {
    if (row.values.size() != usual)
      throw Error(fmt::format("line {}: it has {}, and the first row {}", row.line,
                              formatCount(row.values.size(), "number"), usual));
    trajectory.poses.push_back(columns ? quaternionPose(row, *columns)
                                       : rigidPose(std::span(row.values).subspan(timed ? 1 : 0), row.line));
    if (!timed) continue;
    const double time = asSeconds(row.values[hasNamedTime ? named : 0]);
    if (!std::isfinite(time) || (!trajectory.times.empty() && time < trajectory.times.back()))
      throw Error(fmt::format("line {}: its time is not a number, or is before the last row's", row.line));
    trajectory.times.push_back(time);
  }
  return trajectory;
}

Trajectory openTrajectory(const std::string& path) {
  Trajectory trajectory;
  namingInput(path, [&] { trajectory = parseTrajectory(MappedFile(path).bytes()); });
  return trajectory;
}

}  // namespace voxelscope
