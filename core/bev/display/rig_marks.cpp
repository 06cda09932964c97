#include "core/bev/display/rig_marks.hpp"

#include "core/base/text.hpp"
#include "core/bev/display/box_marks.hpp"

#include <numbers>
#include <numeric>

namespace voxelscope {
namespace {

constexpr Colour kVehicleColour = opaque(0xf2f4f7);

/// With z = 1 in the camera's frame, through a place given as shares of the image. Where the lens has folded
/// over, it is the nearest that has not.
Vec3d rayAt(const Optics& optics, double across, double down) {
  for (int step = 20; step > 0; --step) {
    const double share = step / 20.0;
    const Vec3d ray = optics.lens.rayThrough({optics.width * (0.5 + (across - 0.5) * share) - 0.5,
                                              optics.height * (0.5 + (down - 0.5) * share) - 0.5});
    if (isFinite(ray)) return ray;
  }
  return {0, 0, 1};
}

Stroke wedgeOf(const Camera& camera, Colour colour, double reach) {
  constexpr int kSteps = 16;
  const Pose& pose = camera.optics.toLidar;
  Stroke wedge{{pose.translation}, colour, Stroke::Style::Line, camera.name};
  for (int step = 0; step <= kSteps; ++step)
    wedge.points.push_back(pose(normalized(rayAt(camera.optics, 1.0 * step / kSteps, 0.5)) * reach));
  wedge.points.push_back(pose.translation);
  return wedge;
}

/// A rig does not give the vehicle's size, so this is a symbol: a car of 4.4 by 1.8 m and an arrow.
std::vector<Stroke> vehicleOf(const BevJob& job) {
  const auto ahead = job.rig->forward();
  if (!ahead) return {};
  const Vec3d left{-ahead->y, ahead->x, 0};
  // The vehicle's frame starts at the rear axle.
  Vec3d middle = job.rig->lidarToEgo ? job.rig->lidarToEgo->inverse()({1.3, 0, 0}) : Vec3d{};
  middle.z = groundOf(job);
  const auto through = [&](std::initializer_list<std::pair<double, double>> places, Stroke::Style style) {
    Stroke stroke{{}, kVehicleColour, style};
    for (const auto& [along, aside] : places) stroke.points.push_back(middle + *ahead * along + left * aside);
    return stroke;
  };
  return {
      through({{-2.2, 0.9}, {1.7, 0.9}, {2.2, 0.55}, {2.2, -0.55}, {1.7, -0.9}, {-2.2, -0.9}, {-2.2, 0.9}},
              Stroke::Style::Line),
      through({{0.7, 0.5}, {1.6, 0}, {0.7, -0.5}}, Stroke::Style::Line)};
}

void addStandingPoints(MapMarks& marks, const BevJob& job) {
  constexpr std::size_t kMostPoints = 150'000;
  constexpr double kClearance = 0.4;
  constexpr double kTallest = 2.5;
  const Cloud& sweep = *job.rig->sweep;
  // With no ground to measure from, every point is kept.
  const Ground ground = job.rig->cameras.empty() ? Ground{NAN} : job.rig->ground().value_or(Ground{NAN});
  const Subset subset(sweep.points.size(), kMostPoints);
  const auto colourOf = [](double share) { return colourAt(ColourMap::Plasma, 0.45 + 0.55 * share); };
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Vec3d point = sweep.position(subset[i]);
    const double above = point.z - ground.under(point);
    if (isFinite(point) && !(above < kClearance || above > kTallest))
      marks.points.emplace_back(
          point, colourOf(std::isnan(above) ? 1 : (above - kClearance) / (kTallest - kClearance)));
  }
  std::ranges::sort(marks.points, {}, [](const auto& entry) { return entry.first.z; });
  if (!std::isnan(ground.height))
    marks.key.push_back({colourOf(0), "LiDAR, " + formatNumber(kClearance) + " m up"});
  marks.key.push_back({colourOf(1), std::isnan(ground.height) ? "LiDAR" : formatNumber(kTallest) + " m up"});
}

void addHead(MapMarks& marks, const HeadRun& head, std::size_t chosen, MapAxes axes) {
  constexpr Colour kHighest = opaque(0xff5a3c);
  const std::vector<HeadPlane> planes = planesOf(head);
  if (planes.empty()) return;
  const HeadPlane& plane = planes[std::min(chosen, planes.size() - 1)];
  const Tensor values = valuesOf(head, plane, axes);
  std::vector<double> finite;
  std::ranges::copy_if(values.values, std::back_inserter(finite),
                       [](float value) { return std::isfinite(value); });
  // Most of a heatmap is background, so the colour starts above that.
  const Statistics all = summarise(std::move(finite));
  const double low = all.median < all.max ? all.median : all.min;
  marks.overlay = {static_cast<int>(values.shape[1]), static_cast<int>(values.shape[0])};
  for (const float value : values.values) {
    const double share = value > low ? std::min(1.0, (value - low) / (all.max - low)) : 0;
    // Where it is low it only darkens the map, so that its peaks stand out on any colours.
    const auto lit = [share](double most) { return static_cast<std::uint8_t>(most * std::sqrt(share)); };
    marks.overlay.pixels.push_back(
        {lit(kHighest.r), lit(kHighest.g), lit(kHighest.b), static_cast<std::uint8_t>(120 + lit(130))});
  }
  marks.key.push_back(
      {kHighest, printable(plane.name) + ": " + formatNumber(all.max) + ", dark up to " + formatNumber(low)});
}

}  // namespace

double groundOf(const BevJob& job) {
  const BevSettings& settings = job.settings;
  if (settings.method == BevMethod::FastBev && !settings.heights.empty()) return settings.heights[0];
  if (const auto ground = job.rig->cameras.empty() ? std::nullopt : job.rig->ground()) return ground->height;
  const CloudPtr& sweep = job.rig->sweep;
  if (!sweep) return settings.centre.z;
  const Subset subset(sweep->points.size(), kScaleSample);
  std::vector<double> heights(subset.size());
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = sweep->position(subset[i]).z;
  return fitScale(std::move(heights)).min;
}

MapMarksPtr marksFor(const BevReport& report, const BevChoices& choices) {
  const BevJob& job = report.frame.job;
  const Rig& rig = *job.rig;
  auto marks = std::make_shared<MapMarks>();
  if (const auto ahead = rig.forward(); ahead && choices.forwardUp)
    marks->up = std::abs(ahead->x) > std::abs(ahead->y) ? Vec3d{std::copysign(1.0, ahead->x), 0, 0}
                                                        : Vec3d{0, std::copysign(1.0, ahead->y), 0};
  if (choices.lidarOnMap && rig.sweep) addStandingPoints(*marks, job);
  if (choices.headOnMap && report.head) addHead(*marks, *report.head, choices.headPlane, job.settings.axes);
  if (choices.boxesShown) marks->boxes = footprintsOf(report.boxes);
  for (std::size_t set = 0; choices.boxesShown && set < report.boxes.size(); ++set)
    marks->key.push_back({kBoxColours.at(set % kBoxColours.size()),
                          printable(Side::named(report.boxes[set].path).shortName())});
  if (!choices.rigOnMap) return marks;
  marks->sensor = job.settings.centre;
  marks->vehicle = vehicleOf(job);
  for (std::size_t i = 0; i < rig.cameras.size(); ++i)
    marks->wedges.push_back(wedgeOf(rig.cameras[i], distinctColour(i), 0.3 * job.settings.reach()));
  return marks;
}

std::vector<std::size_t> panoramaOrder(const Rig& rig) {
  // A camera that looks straight back goes last, whichever way it errs.
  constexpr double kSeam = 0.1;
  const Vec3d ahead = rig.forward().value_or(Vec3d{1, 0, 0});
  std::vector<std::size_t> order(rig.cameras.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    const Vec3d looks = rig.cameras[i].optics.toLidar.rotate({0, 0, 1});
    const double clockwise = std::atan2(cross(looks, ahead).z, dot(looks, ahead));
    return clockwise < kSeam - std::numbers::pi ? clockwise + 2 * std::numbers::pi : clockwise;
  });
  return order;
}

std::vector<Stroke> rigInScene(const BevJob& job) {
  std::vector<Stroke> strokes = vehicleOf(job);
  for (std::size_t i = 0; i < job.rig->cameras.size(); ++i) {
    const Optics& optics = job.rig->cameras[i].optics;
    Stroke rim{{}, distinctColour(i)};
    for (const auto& [across, down] : {std::pair(0, 0), {1, 0}, {1, 1}, {0, 1}}) {
      rim.points.push_back(
          optics.toLidar(normalized(rayAt(optics, across, down)) * (0.16 * job.settings.reach())));
      strokes.push_back({{optics.toLidar.translation, rim.points.back()}, rim.colour});
    }
    rim.points.push_back(rim.points.front());
    strokes.push_back(std::move(rim));
  }
  return strokes;
}

}  // namespace voxelscope
