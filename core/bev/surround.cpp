#include "core/bev/surround.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/samples/places.hpp"
#include "core/samples/samples.hpp"

#include <numbers>

namespace voxelscope {
namespace {

constexpr double kLidarHeight = 1.83;

Vec3f shade(const Scene& scene, const Ray& ray) {
  const Vec3f sun = normalized(Vec3f{-0.3F, -0.25F, 0.92F});
  const auto hit = scene.cast(ray, 150);
  const float height = std::clamp(3 * ray.direction.z, 0.0F, 1.0F);
  if (!hit) return rgb(0xdfeaf4) * (1 - height) + rgb(0x6ea6e0) * height;
  const Vec3f position = ray.at(hit->distance);
  float direct = std::max(0.0F, dot(hit->normal, sun));
  if (direct > 0 && scene.cast({position + hit->normal * 0.01F, sun}, 15)) direct *= 0.3F;
  return lowest(hit->part->paint(position, hit->normal) * (0.72F + 0.4F * direct), Vec3f{1, 1, 1});
}

}  // namespace

Rig surroundRig(const std::string& sampleName) {
  Rig rig{
      .name = sampleName, .sweepPath = sampleName, .lidarToEgo = Pose{.translation = {0.9, 0, kLidarHeight}}};
  // A little barrel distortion, as real surround lenses have.
  const Lens lens{.fx = 430, .fy = 430, .cx = 319.5, .cy = 179.5, .k1 = -0.08, .k2 = 0.01};
  const Pose facingAhead{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}};
  for (const auto& [name, yaw] : {std::pair("FRONT", 0),
                                  {"FRONT_RIGHT", -60},
                                  {"FRONT_LEFT", 60},
                                  {"BACK", 180},
                                  {"BACK_LEFT", 120},
                                  {"BACK_RIGHT", -120}}) {
    const Vec3d shift = Pose::rotation({0, 0, 1}, yaw * std::numbers::pi / 180).rotate({0.4, 0, -0.1});
    const Pose pose =
        nudged(facingAhead, {.yawDegrees = static_cast<double>(yaw), .pitchDegrees = -6, .shift = shift});
    rig.cameras.push_back({name, {640, 360, lens, pose}, sampleName + "#" + name});
  }
  return rig;
}

Image renderSurroundImage(const std::string& name, const Task& task) {
  const std::string sample = name.substr(0, name.find('#'));
  const SampleSpec spec = parseSampleName(sample);
  const Rig rig = surroundRig(sample);
  const auto camera = std::ranges::find(rig.cameras, name, &Camera::imagePath);
  if (spec.name != "street" || camera == rig.cameras.end())
    throw Error("there is no sample image " + inQuotes(name));
  std::vector<Part> parts;
  Random random(spec.seed);
  buildStreet(Workbench(parts), random);
  const Scene scene(std::move(parts));

  const Optics& optics = camera->optics;
  Image image = Image::ofSize(optics.width, optics.height);
  parallelFor(optics.height, [&](std::size_t row) {
    task.throwIfCancelled();
    for (int column = 0; column < optics.width; ++column) {
      const Vec3d direction = optics.toLidar.rotate(
          optics.lens.rayThrough({static_cast<double>(column), static_cast<double>(row)}));
      const Vec3f colour =
          shade(scene, {optics.toLidar.translation.as<float>(), normalized(direction).as<float>()});
      for (int channel = 0; channel < 3; ++channel)
        image.pixels[3 * (row * optics.width + column) + channel] =
            static_cast<std::uint8_t>(255 * colour[channel]);
    }
  });
  return image;
}

}  // namespace voxelscope
