#include "core/base/parallel.hpp"
#include "core/base/random.hpp"
#include "core/samples/sensor.hpp"

namespace voxelscope {
namespace {

constexpr std::size_t kRaysPerChunk = 4096;
constexpr std::size_t kChunksPerBatch = 128;

struct Return {
  Vec3f position;
  Vec3f normal;
  Colour colour;
  float intensity;
  float ring;
};

Colour shade(const Scene& scene, const Sensor& sensor, Vec3f light, Vec3f position, Vec3f normal,
             Vec3f paint) {
  float direct = std::max(0.0F, dot(normal, light));
  if (sensor.shadows && direct > 0 && scene.cast({position + normal * 0.002F, light}, 2)) direct *= 0.25F;
  const Vec3f lit = lowest(paint * (0.66F + 0.08F * normal.z + 0.38F * direct), Vec3f{1, 1, 1}) * 255;
  return {static_cast<std::uint8_t>(lit.x), static_cast<std::uint8_t>(lit.y),
          static_cast<std::uint8_t>(lit.z), 255};
}

std::optional<Return> fire(const Scene& scene, const Sensor& sensor, const Ray& ray, std::size_t index,
                           const ScanOptions& options) {
  const auto hit = scene.cast(ray, sensor.range);
  if (!hit) return std::nullopt;
  const Vec3f position = ray.at(hit->distance);
  const Vec3f paint = hit->part->paint(position, hit->normal);
  const float error = Random(options.seed, index).gaussian() * static_cast<float>(options.noise);
  Return result{ray.at(hit->distance + error), hit->normal, {}, 0, 0};
  if (sensor.light) {
    result.colour = shade(scene, sensor, *sensor.light, position, hit->normal, paint);
  } else {
    result.intensity =
        std::min(1.0F, (paint.x + paint.y + paint.z) / 3 * (0.7F - 0.3F * dot(hit->normal, ray.direction)));
  }
  if (sensor.rings > 0) result.ring = static_cast<float>(index % sensor.rings);
  return result;
}

/// The share of rays that hit something.
double estimateHitRate(const Scene& scene, const Sensor& sensor, std::size_t points) {
  const std::size_t trials = std::clamp<std::size_t>(points / 16, 1024, 1U << 17U);
  const RayPattern pattern = sensor.pattern(std::size_t{1} << 24U);
  std::vector<std::uint8_t> hits(trials);
  parallelForItems(
      trials,
      [&](std::size_t i) {
        hits[i] = scene.cast(pattern.ray(Random(0, i).below(pattern.count)), sensor.range) ? 1 : 0;
      },
      1024);
  const auto count = static_cast<double>(std::count(hits.begin(), hits.end(), 1));
  if (count == 0) throw Error("the sensor sees nothing of the scene");
  // Aiming three standard deviations low makes a second attempt rare.
  return std::max(1.0, count - 3 * std::sqrt(count * (1 - count / static_cast<double>(trials)))) /
         static_cast<double>(trials);
}

class ScanColumns {
public:
  ScanColumns(const Sensor& sensor, std::size_t expected)
      : m_coloured(sensor.light.has_value()), m_ringed(sensor.rings > 0) {
    forEachColumn([&](auto& column) { column.reserve(expected); });
  }

  std::size_t size() const { return m_positions.size(); }

  void append(const std::vector<std::vector<Return>>& chunks) {
    std::vector<std::size_t> starts{size()};
    for (const auto& chunk : chunks) starts.push_back(starts.back() + chunk.size());
    forEachColumn([&](auto& column) { column.resize(starts.back()); });
    parallelFor(chunks.size(), [&](std::size_t chunk) {
      std::size_t i = starts[chunk];
      for (const Return& point : chunks[chunk]) {
        m_positions[i] = point.position;
        for (int axis = 0; axis < 3; ++axis) m_normals[axis][i] = point.normal[axis];
        if (m_coloured) m_colours[i] = point.colour;
        if (!m_coloured) m_intensities[i] = point.intensity;
        if (m_ringed) m_rings[i] = point.ring;
        ++i;
      }
    });
  }

  /// Drops the excess evenly, as if those rays had gone unanswered.
  void thinTo(std::size_t points) {
    const std::size_t excess = size() - points;
    forEachColumn([&](auto& column) {
      std::size_t from = 0;
      std::size_t debt = 0;
      for (std::size_t i = 0; i < points; ++i) {
        column[i] = column[from++];
        for (debt += excess; debt >= points; debt -= points) ++from;
      }
      column.resize(points);
    });
  }

  RawCloud toCloud() && {
    RawCloud cloud;
    cloud.positions = std::move(m_positions);
    cloud.colours = std::move(m_colours);
    if (!m_coloured) cloud.fields.push_back({"intensity", std::move(m_intensities)});
    if (m_ringed) cloud.fields.push_back({"ring", std::move(m_rings)});
    for (int axis = 0; axis < 3; ++axis)
      cloud.fields.push_back({std::string("normal_") + "xyz"[axis], std::move(m_normals[axis])});
    return cloud;
  }

private:
  template <class Visit>
  void forEachColumn(const Visit& visit) {
    visit(m_positions);
    for (Buffer<float>& column : m_normals) visit(column);
    if (m_coloured) {
      visit(m_colours);
    } else {
      visit(m_intensities);
    }
    if (m_ringed) visit(m_rings);
  }

  bool m_coloured;
  bool m_ringed;
  Buffer<Vec3f> m_positions;
  std::array<Buffer<float>, 3> m_normals;
  Buffer<Colour> m_colours;
  Buffer<float> m_intensities;
  Buffer<float> m_rings;
};

ScanColumns fireAll(const Scene& scene, const Sensor& sensor, const RayPattern& pattern,
                    const ScanOptions& options, const Task& task) {
  ScanColumns columns(sensor, options.points + options.points / 16);
  std::vector<std::vector<Return>> chunks(kChunksPerBatch);
  for (std::size_t first = 0; first < pattern.count; first += kChunksPerBatch * kRaysPerChunk) {
    task.report("Casting rays", static_cast<double>(first) / static_cast<double>(pattern.count));
    parallelFor(chunks.size(), [&](std::size_t chunk) {
      task.throwIfCancelled();
      chunks[chunk].clear();
      const std::size_t begin = first + chunk * kRaysPerChunk;
      for (std::size_t i = begin; i < std::min(pattern.count, begin + kRaysPerChunk); ++i) {
        if (const auto point = fire(scene, sensor, pattern.ray(i), i, options))
          chunks[chunk].push_back(*point);
      }
    });
    columns.append(chunks);
  }
  return columns;
}

}  // namespace

RawCloud scan(const Scene& scene, const Sensor& sensor, const ScanOptions& options, const Task& task) {
  requireRoomForPoints(options.points, sizeof(Return) + sizeof(Vec3f));
  double rays = static_cast<double>(options.points) / estimateHitRate(scene, sensor, options.points);
  while (true) {
    ScanColumns columns =
        fireAll(scene, sensor, sensor.pattern(static_cast<std::size_t>(std::ceil(rays))), options, task);
    if (columns.size() >= options.points) {
      columns.thinTo(options.points);
      RawCloud cloud = std::move(columns).toCloud();
      cloud.viewpoint = sensor.viewpoint.as<double>();
      cloud.up = UpAxis::PlusZ;
      cloud.scans = {
          {0, cloud.size(), cloud.viewpoint, sensor.moves ? SensorClue::None : SensorClue::Viewpoint}};
      return cloud;
    }
    rays *= 1.01 * static_cast<double>(options.points + 1) / static_cast<double>(columns.size() + 1);
  }
}

}  // namespace voxelscope
