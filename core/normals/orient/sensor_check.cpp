#include "core/normals/orient/sensor_check.hpp"

#include "core/cloud/survey.hpp"
#include "core/geometry/point_tree.hpp"
#include "core/timing/statistics.hpp"

#include <fmt/core.h>

#include <numbers>

namespace voxelscope {
namespace {

constexpr double kSampled = 20'000;
constexpr std::size_t kProbes = 500;

constexpr double kMostHiddenWithAClue = 0.3;
constexpr double kMostHiddenWithout = 0.15;

/// Some of a scan's points, as its sensor would see them.
class View {
public:
  View(const Cloud& cloud, const Scan& scan) {
    const Vec3d sensor = scan.sensor - cloud.origin;
    const auto points = std::span(cloud.points).subspan(scan.first, scan.count);
    for (const Vec3f& point : drawSubset(points, kSampled / static_cast<double>(points.size()))) {
      const Vec3f offset = (point.as<double>() - sensor).as<float>();
      if (const float range = length(offset); range > 0 && std::isfinite(range)) m_points.push_back(offset);
    }
    if (m_points.empty()) return;
    m_bulk = findBulk(m_points);
    std::vector<double> ranges;
    for (const Vec3f& point : m_points) ranges.push_back(length(point));
    m_ranges = summarise(std::move(ranges));
  }

  bool tooFewToJudge() const { return m_points.size() < 50; }
  double usualRange() const { return m_ranges.median; }
  double size() const { return length(m_bulk.size()); }

  /// Of the points, those whose neighbour in direction lies at quite another range. It is near a half where
  /// every ray would pass through two surfaces, and where all would run along one.
  double hiddenShare() const {
    PointTree directions;
    directions.build(
        m_points.size(), [this](std::size_t i) { return normalized(m_points[i]); }, 1e-3);
    std::size_t hidden = 0;
    for (const Vec3f& point : probes()) {
      const Neighbour next = directions.nearest(normalized(point), 3).at(1);
      const double range = length(point);
      const double jump = std::abs(length(m_points[next.index()]) - range);
      hidden += jump > 6 * range * std::sqrt(next.squared()) && jump > 0.03 * std::min(range, size()) ? 1 : 0;
    }
    return static_cast<double>(hidden) / static_cast<double>(probes().size());
  }

  /// Whether the spacing grows with the range, nearly in proportion or faster.
  bool thinsOut() const {
    if (m_ranges.p95 < 1.8 * m_ranges.p25) return false;
    PointTree tree;
    tree.build(
        m_points.size(), [this](std::size_t i) { return m_points[i]; }, size() / 1000);
    std::vector<double> near;
    std::vector<double> far;
    std::vector<double> farRanges;
    for (const Vec3f& point : probes()) {
      const double spacing = std::sqrt(tree.nearest(point, 9).back().squared());
      if (length(point) <= m_ranges.median) near.push_back(spacing);
      if (length(point) < m_ranges.p75) continue;
      far.push_back(spacing);
      farRanges.push_back(length(point));
    }
    return summarise(far).median / summarise(near).median >
           std::max(1.4, std::sqrt(summarise(farRanges).median / m_ranges.p25));
  }

  /// As a camera at the origin sees, which looks along +z.
  bool liesAhead() const {
    const auto ahead = std::ranges::count_if(m_points, [](Vec3f point) {
      return std::max(std::abs(point.x), std::abs(point.y)) < 1.3F * point.z;
    });
    return static_cast<double>(ahead) > 0.98 * static_cast<double>(m_points.size());
  }

  /// As terrain does, whose heights count from sea level.
  bool liesFlatOverhead() const {
    return m_bulk.centre().z > 0 && spreadsWide() && m_bulk.min.z > -0.1 * m_bulk.size().z;
  }

  /// As where a pose only moves the corner of a survey to zero.
  bool liesInFirstOctant() const {
    return std::min({m_bulk.min.x, m_bulk.min.y, m_bulk.min.z}) > -1e-3 * size();
  }

  /// As a spinning sensor's sweep of the outdoors does.
  bool spreadsWide() const { return m_bulk.size().z < 0.5 * std::min(m_bulk.size().x, m_bulk.size().y); }

  /// Whether there are about as many points in each direction of the compass, as a spinning sensor gives.
  bool surrounds() const {
    std::array<double, 17> counts{};
    for (const Vec3f& point : m_points)
      ++counts.at(static_cast<std::size_t>(8 * (std::atan2(point.y, point.x) / std::numbers::pi + 1)));
    const auto [fewest, most] = std::ranges::minmax(std::span(counts).first(16));
    return most < 2 * fewest;
  }

  /// Whether the sensor stands clear of something below it.
  bool seesGround() const {
    const auto below =
        std::ranges::count_if(probes(), [](Vec3f point) { return point.z < -0.1F * length(point); });
    return static_cast<std::size_t>(below) > probes().size() / 5;
  }

  /// From the sensor. A spinning one has as many points on one side of it as on the other.
  Vec3d median() const {
    Vec3d middle{};
    for (int axis = 0; axis < 3; ++axis) {
      std::vector<double> values;
      for (const Vec3f& point : m_points) values.push_back(point[axis]);
      middle[axis] = summarise(std::move(values)).median;
    }
    return middle;
  }

private:
  std::span<const Vec3f> probes() const {
    return std::span(m_points).first(std::min(kProbes, m_points.size()));
  }

  /// From the sensor, in random order.
  std::vector<Vec3f> m_points;
  Box<double> m_bulk;
  Statistics m_ranges{};
};

std::string whatTheClueSays(SensorClue clue) {
  switch (clue) {
    case SensorClue::Viewpoint: return "the file states where the sensor was";
    case SensorClue::Pose: return "the file states the scanner's pose";
    case SensorClue::SweepFormat: return "the file is a LiDAR sweep, whose sensor is at the origin";
    case SensorClue::Organized: return "the cloud is organized, as a sensor at the origin gives it";
    default: return "the file marks missing returns, as a sensor at the origin does";
  }
}

std::string whySeenFromItsSensor(const Cloud& cloud, const Scan& scan, const View& view) {
  /// No sensor is this many times as far from a scene as the scene is large.
  constexpr double kFarthestInSizes = 30;
  constexpr double kFarthestDepthCameraMetres = 8;

  const bool hasClue = scan.clue != SensorClue::None;
  if (view.tooFewToJudge()) return hasClue ? whatTheClueSays(scan.clue) : "";
  if (view.usualRange() > kFarthestInSizes * view.size()) return {};

  if (hasClue) {
    const bool survey = scan.clue == SensorClue::Pose ? view.liesInFirstOctant()
                                                      : view.liesFlatOverhead() && !view.liesAhead();
    return !(survey && !view.thinsOut()) && view.hiddenShare() < kMostHiddenWithAClue
               ? whatTheClueSays(scan.clue)
               : "";
  }
  const bool camera = !cloud.up && view.liesAhead() &&
                      view.usualRange() * infoOf(cloud.coordinates.unit).metres < kFarthestDepthCameraMetres;
  if (!(camera || view.thinsOut()) || view.hiddenShare() >= kMostHiddenWithout) return {};
  return camera ? "the points lie in view of a depth camera at the origin"
                : "the points thin out with distance from the origin, as in a scan taken from there";
}

/// The place above the middle of a sweep from which least of it is hidden, if that is under `mostHidden`.
std::optional<Vec3d> estimateSensor(const Cloud& cloud, Scan scan, const View& stated, double mostHidden) {
  constexpr double kNearestMetres = 3;
  constexpr double kFarthestMetres = 40;
  if (stated.tooFewToJudge() || !stated.spreadsWide()) return std::nullopt;
  const Vec3d middle = scan.sensor = scan.sensor + stated.median();
  const View view(cloud, scan);
  const double metres = infoOf(cloud.coordinates.unit).metres;
  if (view.usualRange() * metres < kNearestMetres || view.usualRange() * metres > kFarthestMetres ||
      !view.surrounds() || !view.thinsOut())
    return std::nullopt;

  std::optional<Vec3d> best;
  for (const double height : {0.0, 0.5, 1.0, 1.5, 2.0}) {
    scan.sensor = middle + Vec3d{0, 0, height / metres};
    const View raised(cloud, scan);
    const double hidden = raised.seesGround() ? raised.hiddenShare() : 1;
    if (hidden < mostHidden) std::tie(best, mostHidden) = std::pair(scan.sensor, hidden);
  }
  return best;
}

}  // namespace

std::optional<FoundSensor> findSensor(const Cloud& cloud, const Scan& scan) {
  if (scan.clue == SensorClue::Viewpoint) return {{scan.sensor, whatTheClueSays(scan.clue)}};
  const View view(cloud, scan);
  const std::string reason = whySeenFromItsSensor(cloud, scan, view);
  // A vehicle's frame has its origin on the ground, from where the road is seen edge-on.
  if (reason.empty() || (scan.clue != SensorClue::Pose && !view.seesGround())) {
    double mostHidden = scan.clue == SensorClue::None ? kMostHiddenWithout : kMostHiddenWithAClue;
    if (!reason.empty()) mostHidden = view.tooFewToJudge() ? 0 : view.hiddenShare() / 2;
    if (const auto position = estimateSensor(cloud, scan, view, mostHidden))
      return {
          {*position,
           fmt::format("the points thin out around ({:.1f}, {:.1f}, {:.1f}), as in a sweep taken from there",
                       position->x, position->y, position->z)}};
  }
  return reason.empty() ? std::nullopt : std::optional(FoundSensor{scan.sensor, reason});
}

}  // namespace voxelscope
