#include "core/samples/sensor.hpp"

#include <numbers>

namespace voxelscope {
namespace {

constexpr float kDegree = std::numbers::pi_v<float> / 180;

std::size_t divideUp(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

/// The middle of step `index` of `steps`, from -1 to 1.
float across(std::size_t index, std::size_t steps) {
  return static_cast<float>(2 * index + 1) / static_cast<float>(steps) - 1;
}

std::size_t squareRootUp(double value) {
  return static_cast<std::size_t>(std::ceil(std::sqrt(value)));
}

}  // namespace

Sensor depthCamera(Vec3f position, Vec3f target, float horizontalDegrees) {
  const Vec3f forward = normalized(target - position);
  const Vec3f right = normalized(cross(forward, Vec3f{0, 0, 1})) * std::tan(horizontalDegrees * kDegree / 2);
  const Vec3f down = cross(forward, right) * 0.75F;
  const auto pattern = [=](std::size_t rays) {
    const std::size_t columns = squareRootUp(static_cast<double>(rays) / 0.75);
    const std::size_t rows = divideUp(rays, columns);
    return RayPattern{rows * columns, [=](std::size_t i) {
                        return Ray{position, normalized(forward + right * across(i % columns, columns) +
                                                        down * across(i / columns, rows))};
                      }};
  };
  return {.pattern = pattern,
          .viewpoint = position,
          .range = 20,
          .light = normalized(Vec3f{0.3F, -0.55F, 0.78F}),
          .shadows = true};
}

Sensor spinningLidar() {
  constexpr std::size_t kBeams = 64;
  const auto pattern = [](std::size_t rays) {
    const std::size_t firings = divideUp(rays, kBeams);
    return RayPattern{firings * kBeams, [=](std::size_t i) {
                        // Beams crowd towards the horizon, as on real automotive sensors.
                        const float beam = across(i % kBeams, kBeams);
                        const float elevation = (-4 + 12 * beam + 9 * beam * beam * beam) * kDegree;
                        const float azimuth = 180 * kDegree * across(i / kBeams, firings);
                        return Ray{{0, 0, 0},
                                   {std::cos(elevation) * std::cos(azimuth),
                                    std::cos(elevation) * std::sin(azimuth), std::sin(elevation)}};
                      }};
  };
  return {.pattern = pattern, .viewpoint = {0, 0, 0}, .range = 70, .light = std::nullopt, .rings = kBeams};
}

Sensor aerialSurvey(std::vector<Vec3f> stations) {
  const Vec3f viewpoint = stations.front() + Vec3f{0, 0, 100};
  const auto pattern = [stations = std::move(stations)](std::size_t rays) {
    const std::size_t perStation = divideUp(rays, stations.size());
    const std::size_t columns = squareRootUp(static_cast<double>(perStation));
    const std::size_t lines = divideUp(perStation, columns);
    return RayPattern{stations.size() * lines * columns, [=](std::size_t i) {
                        constexpr float kHalfSweep = 62 * kDegree;
                        const std::size_t station = i / (lines * columns);
                        const float u = std::tan(kHalfSweep * across(i % columns, columns));
                        const float v = std::tan(kHalfSweep * across(i / columns % lines, lines));
                        // Each station has its own heading, so that their lines do not form moire patterns.
                        const float heading = static_cast<float>(station) * 137.5F * kDegree + 0.3F;
                        const float c = std::cos(heading);
                        const float s = std::sin(heading);
                        return Ray{stations[station], normalized(Vec3f{c * u - s * v, s * u + c * v, -1})};
                      }};
  };
  return {.pattern = pattern,
          .viewpoint = viewpoint,
          .range = 300,
          .light = normalized(Vec3f{0.35F, -0.5F, 0.8F}),
          .moves = true};
}

}  // namespace voxelscope
