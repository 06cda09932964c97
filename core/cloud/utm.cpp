#include "core/cloud/utm.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <array>
#include <atomic>
#include <numbers>

namespace voxelscope {
namespace {

constexpr double kDegree = std::numbers::pi / 180;

struct Zone {
  int number;
  bool north;

  double fromMeridian(double longitude) const { return std::remainder(longitude - (6 * number - 183), 360); }

  /// Farther from the meridian, the series below no longer holds a millimetre.
  bool reaches(Vec3d degrees) const {
    return std::abs(degrees.x) <= 360 && std::abs(degrees.y) < 90 && std::abs(fromMeridian(degrees.x)) <= 20;
  }

  /// Krüger's series for the transverse Mercator projection, to the third order.
  Vec3d project(Vec3d degrees) const {
    constexpr double kFlattening = 1 / 298.257223563;
    constexpr double n = kFlattening / (2 - kFlattening);
    constexpr double kScale = 0.9996 * 6'378'137 / (1 + n) * (1 + n * n / 4 + n * n * n * n / 64);
    constexpr std::array kTerms{n / 2 - 2 * n * n / 3 + 5 * n * n * n / 16,
                                13 * n * n / 48 - 3 * n * n * n / 5, 61 * n * n * n / 240};
    const double eccentricity = 2 * std::sqrt(n) / (1 + n);
    const double sine = std::sin(degrees.y * kDegree);
    const double longitude = fromMeridian(degrees.x) * kDegree;
    const double conformal = std::sinh(std::atanh(sine) - eccentricity * std::atanh(eccentricity * sine));
    const double along = std::atan2(conformal, std::cos(longitude));
    const double across = std::atanh(std::sin(longitude) / std::hypot(1, conformal));
    double x = across;
    double y = along;
    double order = 2;
    for (const double term : kTerms) {
      x += term * std::cos(order * along) * std::sinh(order * across);
      y += term * std::sin(order * along) * std::cosh(order * across);
      order += 2;
    }
    return {500'000 + kScale * x, (north ? 0 : 10'000'000) + kScale * y, degrees.z};
  }
};

double medianOf(const Buffer<Vec3d>& positions, int axis) {
  std::vector<double> values;
  for (const Vec3d& position : positions) {
    if (isFinite(position)) values.push_back(position[axis]);
  }
  if (values.empty()) return 0;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

}  // namespace

void projectToUtm(RawCloud& cloud) {
  if (const auto* narrow = std::get_if<Buffer<Vec3f>>(&cloud.positions)) {
    Buffer<Vec3d> wide(narrow->size());
    std::ranges::transform(*narrow, wide.begin(), [](Vec3f point) { return point.as<double>(); });
    cloud.positions = std::move(wide);
    cloud.warnings.emplace_back("The file holds degrees as float32, which rounds them by up to a metre.");
  }
  auto& positions = std::get<Buffer<Vec3d>>(cloud.positions);
  const double longitude = medianOf(positions, 0);
  const double latitude = medianOf(positions, 1);
  if (std::abs(longitude) > 360 || std::abs(latitude) >= 90)
    throw Error(fmt::format("x and y lie around {} and {}, so they are not longitude and latitude",
                            formatNumber(longitude, 6), formatNumber(latitude, 6)));
  const Zone zone{static_cast<int>(std::fmod(longitude + 540, 360) / 6) + 1, latitude >= 0};
  std::atomic<std::size_t> beyond = 0;
  parallelForItems(positions.size(), [&](std::size_t i) {
    if (!isFinite(positions[i])) return;
    const bool reached = zone.reaches(positions[i]);
    positions[i] = reached ? zone.project(positions[i]) : Vec3d{NAN, NAN, NAN};
    if (!reached) ++beyond;
  });
  const bool hasViewpoint = !(cloud.viewpoint == Vec3d{}) && zone.reaches(cloud.viewpoint);
  cloud.viewpoint = hasViewpoint ? zone.project(cloud.viewpoint) : Vec3d{};
  cloud.declaresDoubles = true;
  cloud.up = UpAxis::PlusZ;
  cloud.warnings.push_back(
      fmt::format("Degrees were projected to UTM zone {}{}, in which all is shown and saved.", zone.number,
                  zone.north ? 'N' : 'S'));
  if (beyond > 0)
    cloud.warnings.push_back(
        "Too far from that zone, and so counted as not finite: " + formatCount(beyond, "point") + ".");
}

}  // namespace voxelscope
