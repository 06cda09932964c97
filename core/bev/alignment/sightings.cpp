#include "core/bev/alignment/sightings.hpp"

#include "core/geometry/subset.hpp"

#include <opencv2/imgproc.hpp>

#include <numbers>

namespace voxelscope {
namespace {

struct Seen {
  Vec3d place;
  /// From the LiDAR, in degrees. The azimuth counts from where the camera looks.
  double azimuth;
  double elevation;
  double intensity;
};

/// Those that a search can bring into the image, by azimuth.
std::vector<Seen> returnsInView(const Cloud& sweep, const Optics& optics) {
  constexpr double kNearest = 2.5;
  constexpr std::size_t kMostLookedAt = 1'000'000;
  constexpr double kDegrees = 180 / std::numbers::pi;
  const double margin = 0.06 * optics.lens.fx;
  const double heading = std::atan2(optics.toLidar.y.z, optics.toLidar.x.z);
  const Projector project(optics);
  const Field& intensity = *sweep.intensity();
  const Subset subset(sweep.points.size(), kMostLookedAt);
  std::vector<Seen> all;
  for (std::size_t i = 0; i < subset.size(); ++i) {
    const Vec3d place = sweep.position(subset[i]);
    const auto seen = project(place);
    if (!seen || !(seen->depth > kNearest) || !std::isfinite(intensity[subset[i]])) continue;
    const auto [u, v] = seen->pixel;
    if (u > -margin && u < optics.width + margin && v > -margin && v < optics.height + margin)
      all.push_back({place, std::remainder(kDegrees * (std::atan2(place.y, place.x) - heading), 360),
                     kDegrees * std::atan2(place.z, std::hypot(place.x, place.y)), intensity[subset[i]]});
  }
  std::ranges::sort(all, {}, &Seen::azimuth);
  return all;
}

/// The return `gap` degrees along the same beam, if there is one. Two beams seldom have the same gain.
std::optional<std::size_t> neighbourOf(const std::vector<Seen>& all, std::size_t own, double gap) {
  constexpr double kAcrossBeams = 3;
  const double reach = 0.6 * gap;
  const double wanted = all[own].azimuth + gap;
  std::optional<std::size_t> nearest;
  double least = reach * reach;
  for (auto each = std::ranges::lower_bound(all, wanted - reach, {}, &Seen::azimuth);
       each != all.end() && each->azimuth < wanted + reach; ++each) {
    const double along = each->azimuth - wanted;
    const double across = kAcrossBeams * (each->elevation - all[own].elevation);
    if (const double squared = along * along + across * across; squared < least)
      std::tie(least, nearest) = std::pair(squared, each - all.begin());
  }
  return nearest;
}

/// Intensities are shares of this, so that a few reflectors do not decide the score.
double brightIntensity(const std::vector<Seen>& all) {
  std::vector<double> intensities;
  std::ranges::transform(all, std::back_inserter(intensities), &Seen::intensity);
  const auto high = intensities.begin() + std::ssize(intensities) * 199 / 200;
  std::ranges::nth_element(intensities, high);
  return *high != 0 ? *high : 1;
}

std::vector<std::uint8_t> smoothGrey(const Image& image, double blur) {
  cv::Mat grey;
  cv::cvtColor(cv::Mat(image.height, image.width, CV_8UC3, const_cast<std::uint8_t*>(image.pixels.data())),
               grey, cv::COLOR_RGB2GRAY);
  cv::GaussianBlur(grey, grey, {}, blur);
  return {grey.begin<std::uint8_t>(), grey.end<std::uint8_t>()};
}

/// NaN outside the image.
float brightnessAt(const std::vector<std::uint8_t>& grey, const Optics& optics, PixelPoint at) {
  const auto width = static_cast<std::size_t>(optics.width);
  if (!(at.u >= 0 && at.u < optics.width - 1.01 && at.v >= 0 && at.v < optics.height - 1.01)) return NAN;
  const auto u = static_cast<float>(at.u);
  const auto v = static_cast<float>(at.v);
  const auto column = static_cast<std::size_t>(u);
  const auto row = static_cast<std::size_t>(v);
  const std::uint8_t* corner = &grey[row * width + column];
  const auto mix = [](float a, float b, float share) { return a + (b - a) * share; };
  const float across = u - static_cast<float>(column);
  return mix(mix(corner[0], corner[1], across), mix(corner[width], corner[width + 1], across),
             v - static_cast<float>(row));
}

}  // namespace

void StepSums::add(std::size_t term, double intensity, double brightness) {
  auto& [count, a, b, aa, bb, ab] = sums[term];
  count += 1;
  a += intensity;
  b += brightness;
  aa += intensity * intensity;
  bb += brightness * brightness;
  ab += intensity * brightness;
}

void StepSums::add(const StepSums& patch) {
  for (std::size_t term = 0; term < kTerms; ++term) {
    const auto [count, a, b, aa, bb, ab] = patch.sums[term];
    if (count == 0) continue;
    const std::array centred{count, 0.0, 0.0, aa - a * a / count, bb - b * b / count, ab - a * b / count};
    for (std::size_t i = 0; i < centred.size(); ++i) sums[term][i] += centred[i];
  }
}

double StepSums::score() const {
  double total = 0;
  for (const auto& [count, a, b, aa, bb, ab] : sums) {
    const double spread = std::sqrt((count * aa - a * a) * (count * bb - b * b));
    total += spread > 0 ? (count * ab - a * b) / spread : 0;
  }
  return total / kTerms;
}

void Sightings::add(const Rig& rig, std::size_t camera, const Nudge& nudge, std::size_t most) {
  constexpr std::array kGaps{0.45, 1.0};
  constexpr std::size_t kBands = 8;
  const Camera& own = rig.cameras.at(camera);
  Optics optics = own.optics;
  optics.toLidar = nudged(optics.toLidar, nudge);
  const std::vector<Seen> all = returnsInView(*rig.sweep, optics);
  if (all.empty()) return;
  Frame& frame =
      m_frames.emplace_back(Frame{own.optics, smoothGrey(*own.image, std::max(0.5, optics.lens.fx / 700))});
  std::vector<std::optional<std::uint32_t>> kept(all.size());
  const auto keep = [&](std::size_t i) {
    if (kept[i]) return *kept[i];
    frame.returns.push_back(all[i].place);
    return kept[i].emplace(frame.returns.size() - 1);
  };
  const double bright = brightIntensity(all);
  std::vector<double> elevations;
  std::ranges::transform(all, std::back_inserter(elevations), &Seen::elevation);
  std::ranges::sort(elevations);
  const Subset subset(all.size(), most);
  for (std::size_t i = 0; i < subset.size() * kGaps.size(); ++i) {
    const std::size_t gap = i % kGaps.size();
    const std::size_t first = subset[i / kGaps.size()];
    const std::optional<std::size_t> second = neighbourOf(all, first, kGaps.at(gap));
    if (!second) continue;
    const Seen& a = all[first];
    const Seen& b = all[*second];
    const auto band = static_cast<std::size_t>(
        std::lower_bound(elevations.begin(), elevations.end(), a.elevation) - elevations.begin());
    const std::size_t patch = first * (kPatches / kBands) / all.size() * kBands + band * kBands / all.size();
    frame.pairs.push_back(
        {keep(first), keep(*second),
         static_cast<float>(std::min(a.intensity / bright, 1.0) - std::min(b.intensity / bright, 1.0)),
         a.intensity != 0 && b.intensity != 0 && std::abs(length(b.place) / length(a.place) - 1) < 0.1,
         static_cast<std::uint8_t>(2 * gap), static_cast<std::uint8_t>(patch)});
  }
}

std::size_t Sightings::points() const {
  std::size_t all = 0;
  for (const Frame& frame : m_frames) all += frame.returns.size();
  return all;
}

Sightings::ByPatch Sightings::sumsAt(const Nudge& nudge) const {
  ByPatch patches{};
  std::vector<float> brightness;
  for (const auto& [optics, grey, returns, pairs] : m_frames) {
    const Pose toCamera = nudged(optics.toLidar, nudge).inverse();
    brightness.clear();
    for (const Vec3d place : returns) {
      const Vec3d seen = toCamera(place);
      brightness.push_back(
          brightnessAt(grey, optics, optics.lens.project({seen.x, seen.y, std::max(seen.z, 0.1)})));
    }
    for (const Pair& pair : pairs) {
      const float step = brightness[pair.first] - brightness[pair.second];
      if (std::isnan(step)) continue;
      patches[pair.patch].add(pair.term, pair.oneSurface ? pair.step : 0, step);
      patches[pair.patch].add(pair.term + 1, std::abs(pair.step), std::abs(step));
    }
  }
  return patches;
}

double Sightings::scoreAt(const Nudge& nudge) const {
  StepSums all;
  for (const StepSums& patch : sumsAt(nudge)) all.add(patch);
  return all.score();
}

}  // namespace voxelscope
