#include "core/bev/probe.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/bev/display/rig_marks.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

constexpr Colour kProbeColour = opaque(0xffffff);
constexpr std::size_t kMostDots = 5000;

std::vector<float> strided(const Tensor& tensor, std::size_t first, std::size_t stride, std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = tensor.values[first + i * stride];
  return values;
}

Stroke outlineOf(const BevGrid& grid, std::uint32_t cell, double z) {
  const Vec3d low = grid.pointIn(cell, 0, z);
  const Vec3d high = grid.pointIn(cell, 1, z);
  return {{low, {high.x, low.y, z}, high, {low.x, high.y, z}, low}, kProbeColour};
}

}  // namespace

BevProber::BevProber(BevReportPtr report, std::size_t side)
    : m_report(std::move(report)),
      m_side(side),
      m_job(m_report->job(side)),
      m_depths(m_job.settings.depthSamples()) {
  if (!computed() || !m_job.settings.lifts()) return;
  m_rays.resize(m_job.shape().pixels());
  parallelForItems(
      m_rays.size(),
      [&](std::size_t pixel) { m_rays[pixel] = m_job.rayOf(static_cast<std::uint32_t>(pixel)); }, 1024);
}

std::vector<std::uint32_t> BevProber::feeders(std::uint32_t cell) const {
  std::vector<std::uint32_t> pixels;
  if (computed() && m_job.settings.method == BevMethod::FastBev) {
    const VoxelLookup lookup(m_job);
    std::set<std::uint32_t> found;
    for (std::uint32_t level = 0; level < m_job.levels(); ++level) {
      if (const auto pixel = lookup(level, cell)) found.insert(*pixel);
    }
    return {found.begin(), found.end()};
  }
  const BevGrid grid = m_job.settings.grid();
  const std::size_t perCamera = m_job.shape().perCamera();
  for (std::uint32_t pixel = 0; pixel < m_rays.size(); ++pixel) {
    const Pose& pose = m_job.rig->cameras[pixel / perCamera].optics.toLidar;
    const Vec3d along = pose.rotate(m_rays[pixel]);
    // Seen from above, most rays pass nowhere near.
    if (!(std::abs(cross(along, grid.pointIn(cell, 0.5, 0) - pose.translation).z) <=
          (grid.truncates ? 3 : 1) * grid.cell * length(along)))
      continue;
    for (std::size_t j = 0; j < m_depths.size(); ++j) {
      if (grid.cellOf(sampleAt(pose, m_rays[pixel], m_depths[j])) != cell) continue;
      if (m_job.weights &&
          m_job.weights->values[(pixel / perCamera * m_depths.size() + j) * perCamera + pixel % perCamera] ==
              0)
        continue;
      pixels.push_back(pixel);
      break;
    }
  }
  return pixels;
}

ImagePatch BevProber::patchOf(std::uint32_t pixel) const {
  const FeatureShape shape = m_job.shape();
  const std::uint32_t row = pixel % shape.perCamera() / shape.columns;
  const std::uint32_t column = pixel % shape.columns;
  const Optics& optics = m_job.rig->cameras[pixel / shape.perCamera()].optics;
  const InputView view = optics.view();
  const PixelPoint at =
      optics.pixelOfFeature(static_cast<int>(row), static_cast<int>(column), shape.rows, shape.columns);
  const auto across = [&](double side) {
    return static_cast<float>((at.u + 0.5 + side * view.width / view.scaleX / shape.columns) / optics.width);
  };
  const auto down = [&](double side) {
    return static_cast<float>((at.v + 0.5 + side * view.height / view.scaleY / shape.rows) / optics.height);
  };
  return {pixel / shape.perCamera(), across(-0.5), down(-0.5), across(0.5), down(0.5)};
}

void BevProber::addFeeders(BevProbe& probe, std::uint32_t cell) const {
  const BevMap& map = *m_report->run(m_side)->map;
  std::vector<std::string> names;
  for (const std::uint32_t pixel : feeders(cell)) {
    const ImagePatch patch = patchOf(pixel);
    if (probe.patches.empty() || probe.patches.back().camera != patch.camera) {
      const Camera& camera = m_job.rig->cameras[patch.camera];
      names.push_back(camera.name);
      probe.strokes.push_back(
          {{camera.optics.toLidar.translation, map.grid.pointIn(cell, 0.5, groundOf(m_job))},
           distinctColour(patch.camera)});
    }
    probe.patches.push_back(patch);
  }
  const std::string pixels = formatCount(probe.patches.size(), "feature pixel");
  const std::string cameras = names.empty() ? "" : " of " + joined(names, ", ");
  const std::string samples = formatCount(map.counts[cell], "sample");
  if (m_job.settings.method == BevMethod::FastBev) probe.detail = "From " + pixels + cameras;
  if (m_job.settings.method == BevMethod::LiftMax) probe.detail = samples + " from " + pixels + cameras;
  if (m_job.settings.method == BevMethod::LiftSum)
    probe.detail = samples + "; weight from " + pixels + cameras;
}

void BevProber::addPoints(BevProbe& probe, std::uint32_t cell) const {
  const BevMap& map = *m_report->run(m_side)->map;
  const Cloud& sweep = *m_job.rig->sweep;
  Dots dots{{}, kProbeColour, 1.6};
  for (std::size_t i = 0; i < sweep.points.size() && dots.points.size() < kMostDots; ++i) {
    if (map.grid.cellOf(sweep.position(i)) == cell) dots.points.push_back(sweep.position(i));
  }
  for (std::size_t camera = 0; camera < m_job.rig->cameras.size(); ++camera) {
    const Optics& optics = m_job.rig->cameras[camera].optics;
    const Projector project(optics);
    for (const Vec3d& point : dots.points) {
      const auto seen = project(point);
      const auto place = seen ? placeOf(*seen, optics, camera) : std::nullopt;
      if (!place) continue;
      const auto across = static_cast<float>(place->across);
      const auto down = static_cast<float>(place->down);
      probe.patches.push_back({camera, across, down, across, down});
    }
  }
  probe.detail = formatCount(map.counts[cell], "point");
  probe.dots.push_back(std::move(dots));
}

BevProbePtr BevProber::cellAt(Vec3d place) const {
  const BevMap& map = *m_report->map(m_side);
  const BevGrid& grid = map.grid;
  const std::uint32_t cell = grid.cellOf({place.x, place.y, grid.zMin});
  if (cell == BevGrid::kOutside) return nullptr;
  auto probe = std::make_shared<BevProbe>();
  const Vec3d middle = grid.pointIn(cell, 0.5, groundOf(m_job));
  const int decimals = std::clamp(1 - static_cast<int>(std::floor(std::log10(grid.cell))), 0, 6);
  probe->title = fmt::format("Cell [{}, {}] at x {:.{}f}, y {:.{}f} m", cell / grid.columns,
                             cell % grid.columns, middle.x, decimals, middle.y, decimals);
  probe->cell = middle;
  probe->strokes.push_back(outlineOf(grid, cell, middle.z));
  probe->channels = m_report->channels(m_side);
  for (std::size_t side = 0; side < 2; ++side) {
    const BevMapPtr other = m_report->map(side);
    if ((side == m_side || m_report->difference) && other->filled(cell))
      probe->vectors[side] = strided(other->features, cell, grid.cells(), other->channels());
  }
  if (computed() && m_job.settings.method == BevMethod::Lidar) {
    addPoints(*probe, cell);
  } else if (computed()) {
    addFeeders(*probe, cell);
  }
  if (!map.filled(cell))
    probe->detail = map.counts.empty() ? "Every channel is 0" : "Empty: nothing lands here";
  return probe;
}

double BevProber::addLandings(BevProbe& probe, std::uint32_t pixel) const {
  const FeatureShape shape = m_job.shape();
  const std::size_t camera = pixel / shape.perCamera();
  const Pose& pose = m_job.rig->cameras[camera].optics.toLidar;
  const Vec3d ray = m_job.rayOf(pixel);
  const BevGrid grid = m_job.settings.grid();
  Dots dots{{}, kProbeColour, 2};
  double reach = 0;
  if (m_job.settings.method == BevMethod::FastBev) {
    for (const double height : m_job.settings.heights) {
      const Ground plane{height, m_job.settings.slope};
      const Vec3d direction = pose.rotate(ray);
      const double depth =
          (plane.under(pose.translation) - pose.translation.z) / (direction.z - dot(plane.slope, direction));
      if (!(depth > 0 && std::isfinite(depth))) continue;
      dots.points.push_back(sampleAt(pose, ray, depth));
      reach = std::max(reach, depth);
    }
    probe.detail = reach > 0 ? "Its ray meets the plane at a depth of " + formatNumber(reach) + " m"
                             : "Its ray never meets the plane";
  } else {
    std::size_t inside = 0;
    for (std::size_t j = 0; j < m_depths.size(); ++j) {
      const Vec3d sample = sampleAt(pose, ray, m_depths[j]);
      if (grid.cellOf(sample) == BevGrid::kOutside) continue;
      ++inside;
      reach = m_depths[j];
      if (!m_job.weights || m_job.weights->values[(camera * m_depths.size() + j) * shape.perCamera() +
                                                  pixel % shape.perCamera()] != 0)
        dots.points.push_back(sample);
    }
    probe.detail = fmt::format("{} of {} in the grid", inside, formatCount(m_depths.size(), "sample"));
    if (m_job.weights) probe.detail += fmt::format(", {} with weight", dots.points.size());
  }
  probe.dots.push_back(std::move(dots));
  return reach;
}

BevProbePtr BevProber::pixelAt(ImagePlace place) const {
  const Camera& camera = m_job.rig->cameras.at(place.camera);
  const Optics& optics = camera.optics;
  const auto indexOf = [](double share, int all) {
    return std::clamp(static_cast<int>(share * all), 0, all - 1);
  };
  const int u = indexOf(place.across, optics.width);
  const int v = indexOf(place.down, optics.height);
  auto probe = std::make_shared<BevProbe>(
      BevProbe{fmt::format("{}, pixel ({}, {})", camera.name, u, v), "This map uses no camera features"});
  Vec3d ray = optics.lens.rayThrough({static_cast<double>(u), static_cast<double>(v)});
  double reach = 0;
  const FeatureShape shape = m_job.shape();
  const PixelPoint feature = optics.featureAt(
      {place.across * optics.width - 0.5, place.down * optics.height - 0.5}, shape.rows, shape.columns);
  const bool cropped =
      !(feature.u >= 0 && feature.u < shape.columns && feature.v >= 0 && feature.v < shape.rows);
  if (computed() && m_job.features && cropped) probe->detail = "It lies outside the crop";
  if (computed() && m_job.features && !cropped) {
    const auto row = static_cast<int>(feature.v);
    const auto column = static_cast<int>(feature.u);
    const auto pixel =
        static_cast<std::uint32_t>(place.camera * shape.perCamera() + row * shape.columns + column);
    probe->title += fmt::format(", feature [{}, {}]", row, column);
    probe->vectors[m_side] = strided(
        *m_job.features, place.camera * shape.channels * shape.perCamera() + pixel % shape.perCamera(),
        shape.perCamera(), shape.channels);
    if (m_job.levels() == 1) probe->channels = m_report->channels(m_side);
    probe->patches.push_back(patchOf(pixel));
    ray = m_job.rayOf(pixel);
    reach = addLandings(*probe, pixel);
  }
  if (!isFinite(ray)) {
    probe->detail = "The lens's distortion folds over here, or it looks sideways, so it has no ray";
    return probe;
  }
  const double farthest = 2 * m_job.settings.reach();
  probe->strokes.push_back({{optics.toLidar.translation,
                             sampleAt(optics.toLidar, ray, reach > 0 ? std::min(reach, farthest) : farthest)},
                            distinctColour(place.camera)});
  return probe;
}

}  // namespace voxelscope
