#include "core/normals/display/picking.hpp"

#include "core/base/parallel.hpp"

#include <mutex>

namespace voxelscope {

std::optional<std::uint32_t> pickVoxel(const NormalsResult& result, const PickRequest& request) {
  constexpr double kLeastPixels = 5;
  constexpr double kDiscInVoxels = 0.9;
  struct Hit {
    double pixels;
    std::uint32_t index;
    double depth;
  };

  const OrbitCamera& camera = request.camera;

  const double voxel = result.settings.voxel;
  std::mutex adding;
  std::vector<Hit> hits;
  parallelForItems(result.voxels.size(), [&](std::size_t i) {
    const Vec3d position = result.position(result.voxels[i]) - request.origin;
    const auto on = camera.project(position, request.viewport);
    if (!on || !request.clip.contains(position.as<float>())) return;
    const double depth = dot(camera.eye() - position, camera.backward());
    const double pixels = length(Vec3d{on->x - request.at.x, on->y - request.at.y, 0});
    if (pixels >
        std::max(kLeastPixels, kDiscInVoxels * voxel * camera.pixelsPerMetre(depth, request.viewport)))
      return;
    const std::lock_guard lock(adding);
    hits.push_back({pixels, static_cast<std::uint32_t>(i), depth});
  });
  if (hits.empty()) return std::nullopt;

  // A slanted surface spans some depth within those pixels.
  const double front = std::ranges::min(hits, {}, &Hit::depth).depth;
  std::erase_if(hits, [&](const Hit& hit) {
    return hit.depth >
           front + 3 * std::max(voxel, kLeastPixels / camera.pixelsPerMetre(front, request.viewport));
  });
  return std::ranges::min(hits, {}, [](const Hit& hit) { return std::pair(hit.pixels, hit.index); }).index;
}

}  // namespace voxelscope
