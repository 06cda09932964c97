#include "core/bev/job.hpp"

#include "core/bev/pillar.hpp"

namespace voxelscope {

FeatureShape BevJob::shape() const {
  if (!features) return {};
  const std::vector<std::size_t>& extents = features->shape;
  return {static_cast<std::uint32_t>(extents.at(0)), static_cast<std::uint32_t>(extents.at(1)),
          static_cast<int>(extents.at(2)), static_cast<int>(extents.at(3))};
}

std::uint32_t BevJob::levels() const {
  return settings.method == BevMethod::FastBev ? static_cast<std::uint32_t>(settings.heights.size()) : 1;
}

std::array<std::span<const float>, 2> BevJob::inputs() const {
  const std::span<const float> second = weights ? std::span(weights->values) : std::span<const float>();
  if (settings.method != BevMethod::Lidar) return {features->values, second};
  return {std::span(reinterpret_cast<const float*>(rig->sweep->points.data()), 3 * rig->sweep->points.size()),
          second};
}

bool BevJob::sameGeometryAs(const BevJob& other) const {
  return settings == other.settings && shape() == other.shape() &&
         std::ranges::equal(rig->cameras, other.rig->cameras, {}, &Camera::optics, &Camera::optics);
}

BevMap BevJob::blankMap(std::pmr::memory_resource* memory) const {
  const BevGrid grid = settings.grid();
  const std::size_t channels = settings.method == BevMethod::Lidar ? std::size_t{kPillarChannels}
                                                                   : std::size_t{levels()} * shape().channels;
  return {grid,
          {{channels, static_cast<std::size_t>(grid.rows), static_cast<std::size_t>(grid.columns)},
           Buffer<float>(channels * grid.cells(), memory)},
          Buffer<std::uint32_t>(grid.cells(), 0, memory)};
}

Vec3d BevJob::rayOf(std::uint32_t pixel) const {
  const FeatureShape size = shape();
  const Optics& optics = rig->cameras[pixel / size.perCamera()].optics;
  const auto place = static_cast<int>(pixel % size.perCamera());
  return optics.lens.rayThrough(
      optics.pixelOfFeature(place / size.columns, place % size.columns, size.rows, size.columns));
}

VoxelLookup::VoxelLookup(const BevJob& job) : m_job(job), m_grid(job.settings.grid()), m_shape(job.shape()) {
  for (const Camera& camera : job.rig->cameras) m_projectors.emplace_back(camera.optics);
}

std::optional<std::uint32_t> VoxelLookup::operator()(std::uint32_t level, std::uint32_t cell,
                                                     Vec3d shift) const {
  const bool centred = m_job.settings.centred;
  Vec3d point = m_grid.pointIn(cell, centred ? 0.5 : 0, 0);
  point.z = Ground{m_job.settings.heights[level], m_job.settings.slope}.under(point);
  const auto featureAt = [centred](double pixel, double scale, double start, double pixels, int features) {
    const double stride = pixels / features;
    return centred ? std::floor(((pixel + 0.5) * scale - start) / stride)
                   : std::nearbyint((pixel * scale - start) / stride);
  };
  for (std::uint32_t camera = m_shape.cameras; camera-- > 0;) {
    const auto seen = m_projectors[camera](point + shift);
    if (!seen) continue;
    const InputView view = m_job.rig->cameras[camera].optics.view();
    const double column = featureAt(seen->pixel.u, view.scaleX, view.left, view.width, m_shape.columns);
    const double row = featureAt(seen->pixel.v, view.scaleY, view.top, view.height, m_shape.rows);
    if (column >= 0 && column < m_shape.columns && row >= 0 && row < m_shape.rows)
      return camera * m_shape.perCamera() + static_cast<std::uint32_t>(row * m_shape.columns + column);
  }
  return std::nullopt;
}

}  // namespace voxelscope
