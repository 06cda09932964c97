#include "core/normals/explain/rows.hpp"

#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/base/share.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <atomic>

namespace voxelscope::explaining {

Places::Places(Points points, double grain) : m_points(std::move(points)) {
  m_tree.build(
      m_points.size(), [this](std::size_t i) { return m_points[i].as<float>(); }, grain);
}

std::optional<std::uint32_t> Places::nearest(Vec3d place, double within) const {
  const std::optional<Neighbour> found = m_tree.closest(place.as<float>(), within);
  return found ? std::optional(found->index()) : std::nullopt;
}

double Places::shareWithin(const Points& others, double distance) const {
  std::atomic<std::size_t> near = 0;
  parallelForItems(
      others.size(), [&](std::size_t i) { near += nearest(others[i], distance) ? 1 : 0; }, 1024);
  return others.empty() ? 0 : shareOf(near.load(), others.size());
}

std::string Reference::length(double value, int digits) const {
  return fmt::format("{:.{}g} {}", value, digits, cloud.coordinates.unitSymbol());
}

std::string Reference::place(Vec3d value) const {
  const int decimals = std::clamp(2 - static_cast<int>(std::floor(std::log10(voxel()))), 0, 9);
  const auto text = [decimals](double each) {
    return fmt::format("{:.12g}", std::round(each * std::pow(10, decimals)) / std::pow(10, decimals) + 0.0);
  };
  return "(" + text(value.x) + ", " + text(value.y) + ", " + text(value.z) + ")";
}

std::string percent(double share) {
  return fmt::format("{:g}%", std::floor(1000 * share + 1e-9) / 10);
}

double medianOf(std::vector<double> values) {
  if (values.empty()) return NAN;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return *middle;
}

std::vector<std::size_t> sampleOf(std::size_t count, std::size_t most) {
  std::vector<std::size_t> chosen(std::min(count, most));
  Random random(count);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const std::size_t first = i * count / chosen.size();
    chosen[i] = first + random.below((i + 1) * count / chosen.size() - first);
  }
  return chosen;
}

Points sampleOf(const Points& points, std::size_t most) {
  Points chosen;
  for (const std::size_t i : sampleOf(points.size(), most)) chosen.push_back(points[i]);
  return chosen;
}

double roundestBetween(double low, double high) {
  const double middle = (low + high) / 2;
  for (int digits = 1; digits < 7; ++digits) {
    const double round = parseNumber(fmt::format("{:.{}g}", middle, digits)).value_or(middle);
    if (round >= low && round <= high) return round;
  }
  return middle;
}

}  // namespace voxelscope::explaining
