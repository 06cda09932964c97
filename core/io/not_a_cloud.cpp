#include "core/io/not_a_cloud.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/geometry/vec3.hpp"

#include <algorithm>
#include <array>

namespace voxelscope {
namespace {

using Rows = std::array<Vec3d, 3>;

/// A rotation that was written with four decimals still passes.
constexpr double kTolerance = 2e-3;

bool isUnit(double squared) {
  return std::abs(squared - 1) < kTolerance;
}

bool isRotation(const Rows& m) {
  return std::ranges::all_of(m, [](Vec3d row) { return isUnit(dot(row, row)); }) &&
         isUnit(std::abs(dot(m[0], cross(m[1], m[2]))));
}

bool isCameraMatrix(const Rows& m) {
  return m[0].x > 1 && m[1].y > 1 && m[0].z > 0 && m[1].z > 0 && std::abs(m[0].y) < 0.1 * m[0].x &&
         m[1].x == 0 && m[2] == Vec3d{0, 0, 1};
}

[[noreturn]] void refuseAs(const std::string& likeness) {
  throw Error("it is not a point cloud: it looks like " + likeness +
              ". To read it as points all the same, name its columns with --columns");
}

class Table {
public:
  explicit Table(const std::vector<std::vector<double>>& columns) : m_columns(columns) {
    for (const auto& column : columns) m_rows = std::max(m_rows, column.size());
  }

  /// Says what the table looks like. The answer is empty if it could be points.
  std::string likeness() const {
    const std::size_t width = m_columns.size();
    // A number, a time or a name may come first.
    for (const std::size_t first : {0, 1, 2}) {
      if ((width == first + 12 || width == first + 16) &&
          inEveryRow([&](std::size_t row) { return isRotation(matrixInRow(row, first, 4)); }))
        return width == first + 12 ? "a list of poses, a 3 x 4 matrix in each row, as KITTI's odometry has"
                                   : "a list of poses, a 4 x 4 matrix in each row";
    }
    if (holdsQuaternions())
      return "a list of poses, a position and a quaternion in each row, as a TUM trajectory has";
    if (width == 9 && m_rows == 1 && isCameraMatrix(matrixInRow(0, 0, 3)))
      return "a calibration: a camera matrix";
    if (width > 4) return {};
    if (m_rows <= 4 && isCameraMatrix(matrixFromRow(0))) return "a calibration: a camera matrix";
    return holdsStackedPoses() ? (m_rows <= 4 ? "a pose or a calibration: one matrix that rotates and moves"
                                              : "a list of poses, one matrix under another")
                               : "";
  }

private:
  double at(std::size_t row, std::size_t column) const {
    return column < m_columns.size() && row < m_columns[column].size() ? m_columns[column][row] : NAN;
  }
  Vec3d three(std::size_t row, std::size_t column) const {
    return {at(row, column), at(row, column + 1), at(row, column + 2)};
  }
  Rows matrixInRow(std::size_t row, std::size_t first, std::size_t stride) const {
    return {three(row, first), three(row, first + stride), three(row, first + 2 * stride)};
  }
  Rows matrixFromRow(std::size_t row) const { return {three(row, 0), three(row + 1, 0), three(row + 2, 0)}; }

  /// Whether nine rows in ten pass, since tracking can lose the odd pose.
  template <class Test>
  bool inEveryRow(const Test& test) const {
    std::size_t passed = 0;
    for (std::size_t row = 0; row < m_rows; ++row) passed += test(row) ? 1 : 0;
    return passed > 0 && 10 * passed >= 9 * m_rows;
  }

  bool holdsQuaternions() const {
    const std::size_t width = m_columns.size();
    if (width != 7 && width != 8 && width != 17) return false;
    const std::size_t first = width == 7 ? 3 : 4;
    const auto unitFrom = [&](std::size_t column, std::size_t count) {
      return inEveryRow([&](std::size_t row) {
        double squared = 0;
        for (std::size_t i = column; i < column + count; ++i) squared += at(row, i) * at(row, i);
        return isUnit(squared);
      });
    };
    // A normal beside a small curvature or an intensity of 0 has a quaternion's length too.
    return unitFrom(first, 4) && !unitFrom(first, 3) && (width != 7 || !unitFrom(first + 1, 3));
  }

  /// Open3D's trajectories have a row of three numbers before each matrix.
  bool holdsStackedPoses() const {
    std::size_t matrices = 0;
    for (std::size_t row = 0; row + 4 <= m_rows; ++row)
      matrices +=
          isRotation(matrixFromRow(row)) && three(row + 3, 0) == Vec3d{} && at(row + 3, 3) == 1 ? 1 : 0;
    // Three points on the axes are a rotation too, so one with no last row must have fractions.
    const Rows first = matrixFromRow(0);
    const bool turns = std::ranges::any_of(first, [](Vec3d row) { return row.x != std::round(row.x); });
    std::size_t bare = 0;
    while (bare + 3 <= m_rows && isRotation(matrixFromRow(bare))) bare += 3;
    return (matrices > 0 && 6 * matrices >= m_rows) ||
           (bare + 3 > m_rows && (bare > 3 || (m_rows == 3 && turns)));
  }

  const std::vector<std::vector<double>>& m_columns;
  std::size_t m_rows = 0;
};

}  // namespace

void refuseLabelledCalibration(std::string_view text) {
  constexpr std::size_t kLongest = 16384;
  constexpr auto kLabels =
      std::to_array<std::string_view>({"r0_rect", "r_rect", "tr_velo", "tr_imu", "tr:", "calib_time",
                                       "camera_matrix", "distortion_coefficients"});
  if (text.size() > kLongest) return;
  const std::string lower = lowerCase(text);
  for (const std::string_view line : split(lower, '\n')) {
    const std::string_view start = trimmed(line);
    const bool projection = start.starts_with("p2:") && std::ranges::count(start, ' ') >= 12;
    if (projection ||
        std::ranges::any_of(kLabels, [&](std::string_view label) { return start.starts_with(label); }))
      throw Error("it looks like a calibration, not a point cloud. KITTI's opens as a rig, with bev --rig");
  }
}

void refuseNamedPoses(const std::vector<std::string>& header) {
  const auto hasAll = [&](std::initializer_list<std::string_view> words) {
    return header.size() <= words.size() + 5 && std::ranges::all_of(words, [&](std::string_view word) {
             return std::ranges::any_of(
                 header, [&](const std::string& name) { return lowerCase(name).starts_with(word); });
           });
  };
  if (hasAll({"qx", "qy", "qz", "qw"}) || hasAll({"roll", "pitch", "yaw"}) ||
      hasAll({"omega", "phi", "kappa"}))
    refuseAs("a list of poses, a position and a rotation in each row");
}

void refusePosesAndMatrices(const std::vector<std::vector<double>>& columns) {
  if (const std::string likeness = Table(columns).likeness(); !likeness.empty()) refuseAs(likeness);
}

}  // namespace voxelscope
