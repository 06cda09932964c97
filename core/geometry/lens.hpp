#pragma once

#include "core/geometry/vec3.hpp"

namespace voxelscope {

/// Whole numbers are pixel centres.
struct PixelPoint {
  double u;
  double v;
};

/// OpenCV's standard model, or its fisheye one. The camera's axes are x right, y down and z forward.
struct Lens {
  double fx = 1, fy = 1, cx = 0, cy = 0, skew = 0;
  double k1 = 0, k2 = 0, p1 = 0, p2 = 0, k3 = 0, k4 = 0, k5 = 0, k6 = 0;
  /// The image radius then follows the angle from the axis, with k1 to k4 as its coefficients.
  bool fisheye = false;

  VOXELSCOPE_SHARED bool distorts() const {
    return fisheye || k1 != 0 || k2 != 0 || p1 != 0 || p2 != 0 || k3 != 0 || k4 != 0 || k5 != 0 || k6 != 0;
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
    const Vec3d ray{point.x / point.z, point.y / point.z, 1};
    const double tangent = fisheye ? std::sqrt(ray.x * ray.x + ray.y * ray.y) : 0;
    const Vec3d seen =
        !fisheye ? distort(ray) : ray * (tangent > 0 ? fisheyeRadius(std::atan(tangent)) / tangent : 1);
    return {fx * seen.x + skew * seen.y + cx, fy * seen.y + cy};
  }

  /// The direction with z = 1 that lands on a pixel. It is NaN where a strong distortion has folded over, and
  /// where a fisheye looks sideways or back.
  VOXELSCOPE_SHARED Vec3d rayThrough(PixelPoint pixel) const {
    constexpr int kSteps = 12;
    constexpr double kNudge = 1e-7;
    const double y = (pixel.v - cy) / fy;
    const Vec3d seen{(pixel.u - cx - skew * y) / fx, y, 1};
    if (fisheye) return fisheyeRay(seen);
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
  VOXELSCOPE_SHARED double fisheyeRadius(double angle) const {
    const double a2 = angle * angle;
    return angle * (1 + a2 * (k1 + a2 * (k2 + a2 * (k3 + a2 * k4))));
  }

  VOXELSCOPE_SHARED Vec3d fisheyeRay(Vec3d seen) const {
    constexpr double kWidest = 1.56;
    const double radius = std::sqrt(seen.x * seen.x + seen.y * seen.y);
    if (radius == 0) return seen;
    double angle = 0;
    for (int step = 0; step < 20; ++step) {
      const double a2 = angle * angle;
      const double slope = 1 + a2 * (3 * k1 + a2 * (5 * k2 + a2 * (7 * k3 + a2 * 9 * k4)));
      if (!(slope > 0)) break;
      angle = lesser(angle + (radius - fisheyeRadius(angle)) / slope, kWidest);
    }
    if (!(std::fabs(radius - fisheyeRadius(angle)) < 1e-12)) return {quietNan(), quietNan(), 1};
    // Lambert's continued fraction gives the tangent. A library's would differ between the CPU and the GPU.
    double tail = 31;
    for (int odd = 29; odd > 0; odd -= 2) tail = odd - angle * angle / tail;
    return {seen.x * (angle / tail / radius), seen.y * (angle / tail / radius), 1};
  }

  VOXELSCOPE_SHARED Vec3d distort(Vec3d ray) const {
    if (!distorts()) return ray;
    const double r2 = ray.x * ray.x + ray.y * ray.y;
    const double gain = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
    return {ray.x * gain + 2 * p1 * ray.x * ray.y + p2 * (r2 + 2 * ray.x * ray.x),
            ray.y * gain + p1 * (r2 + 2 * ray.y * ray.y) + 2 * p2 * ray.x * ray.y, 1};
  }

  friend bool operator==(const Lens&, const Lens&) = default;
};

}  // namespace voxelscope
