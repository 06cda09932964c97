#pragma once

#include "core/geometry/vec3.hpp"

// Cameras, in float64 and IEEE operations alone, so that the CPU and the GPU put a sample in the same cell.
namespace voxelscope {

/// p becomes R p + t, where x, y and z are the rows of R.
struct Pose {
  Vec3d x{1, 0, 0};
  Vec3d y{0, 1, 0};
  Vec3d z{0, 0, 1};
  Vec3d translation{};

  VOXELSCOPE_SHARED Vec3d rotate(Vec3d v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
  VOXELSCOPE_SHARED Vec3d operator()(Vec3d point) const { return rotate(point) + translation; }

  Pose transposed() const { return {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}}; }
  double determinant() const { return dot(x, cross(y, z)); }

  /// Not by transposing: a calibration's few digits leave R slightly short of a rotation.
  Pose inverse() const {
    const double scale = 1 / determinant();
    Pose result = Pose{cross(y, z) * scale, cross(z, x) * scale, cross(x, y) * scale}.transposed();
    result.translation = -result.rotate(translation);
    return result;
  }

  /// `first`, and then this.
  Pose after(const Pose& first) const {
    const Pose columns = first.transposed();
    return {columns.rotate(x), columns.rotate(y), columns.rotate(z), (*this)(first.translation)};
  }

  /// Anticlockwise about a unit axis.
  static Pose rotation(Vec3d axis, double radians) {
    const auto turned = [&](Vec3d v) {
      return v * std::cos(radians) + cross(axis, v) * std::sin(radians) +
             axis * (dot(axis, v) * (1 - std::cos(radians)));
    };
    return Pose{turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1})}.transposed();
  }

  friend bool operator==(const Pose&, const Pose&) = default;
};

/// Whole numbers are pixel centres.
struct PixelPoint {
  double u;
  double v;
};

/// OpenCV's model. The camera's axes are x right, y down and z forward.
struct Lens {
  double fx = 1, fy = 1, cx = 0, cy = 0, skew = 0;
  double k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;

  VOXELSCOPE_SHARED bool distorts() const {
    return k1 != 0 || k2 != 0 || p1 != 0 || p2 != 0 || k3 != 0 || k4 != 0 || k5 != 0 || k6 != 0;
  }

  /// For the image resized by these factors.
  Lens scaled(double alongX, double alongY) const {
    Lens lens = *this;
    lens.fx *= alongX;
    lens.cx *= alongX;
    lens.skew *= alongX;
    lens.fy *= alongY;
    lens.cy *= alongY;
    return lens;
  }

  /// For a point with z above 0.
  VOXELSCOPE_SHARED PixelPoint project(Vec3d point) const {
    const Vec3d seen = distort({point.x / point.z, point.y / point.z, 1});
    return {fx * seen.x + skew * seen.y + cx, fy * seen.y + cy};
  }

  /// The direction with z = 1 that lands on a pixel. It is NaN where a strong distortion has folded over.
  VOXELSCOPE_SHARED Vec3d rayThrough(PixelPoint pixel) const {
    constexpr int kSteps = 12;
    constexpr double kNudge = 1e-7;
    const double y = (pixel.v - cy) / fy;
    const Vec3d seen{(pixel.u - cx - skew * y) / fx, y, 1};
    Vec3d ray = seen;
    // Newton's method, since plain iteration fails in the corners of wide lenses.
    for (int step = 0; step < kSteps; ++step) {
      const Vec3d at = distort(ray);
      const Vec3d miss = seen - at;
      if (dot(miss, miss) < 1e-26) return ray;
      const Vec3d alongX = (distort(ray + Vec3d{kNudge, 0, 0}) - at) / kNudge;
      const Vec3d alongY = (distort(ray + Vec3d{0, kNudge, 0}) - at) / kNudge;
      const double area = cross(alongX, alongY).z;
      if (!(area > 0 && alongX.x > 0)) break;
      ray = ray + Vec3d{cross(miss, alongY).z, cross(alongX, miss).z, 0} / area;
    }
    return {quietNan(), quietNan(), 1};
  }

private:
  VOXELSCOPE_SHARED Vec3d distort(Vec3d ray) const {
    if (!distorts()) return ray;
    const double r2 = ray.x * ray.x + ray.y * ray.y;
    const double gain = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    return {ray.x * gain + 2 * p1 * ray.x * ray.y + p2 * (r2 + 2 * ray.x * ray.x),
            ray.y * gain + p1 * (r2 + 2 * ray.y * ray.y) + 2 * p2 * ray.x * ray.y, 1};
  }

  friend bool operator==(const Lens&, const Lens&) = default;
};

struct Optics {
  int width = 0;
  int height = 0;
  Lens lens;
  Pose toLidar;

  /// Features span the whole image, so the two strides may differ.
  VOXELSCOPE_SHARED PixelPoint pixelOfFeature(int row, int column, int rows, int columns) const {
    return {(column + 0.5) * (static_cast<double>(width) / columns) - 0.5,
            (row + 0.5) * (static_cast<double>(height) / rows) - 0.5};
  }

  friend bool operator==(const Optics&, const Optics&) = default;
};

}  // namespace voxelscope
