#include "core/io/depth_image.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/image.hpp"
#include "core/io/import_preview.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

constexpr const char* kNoIntrinsics = "it is a depth image, which does not hold its camera's intrinsics";

DepthImage decodeDepthImage(std::string_view bytes) {
  if (!bytes.starts_with(kPngSignature) && !isTiff(bytes))
    throw Error("it is neither a PNG nor a TIFF image");
  if (!holdsDepthImage(bytes))
    throw Error("it is a picture, and a depth image has one channel of 16 bits or of floats");
  return isTiff(bytes) ? decodeTiffDepth(bytes) : decodePngDepth(bytes);
}

/// The largest whole value is what many sensors write where they see nothing.
bool isMeasured(float value, const DepthImage& depth) {
  return value > 0 && std::isfinite(value) && (depth.isFloat || value != UINT16_MAX);
}

void requireFit(const CameraModel& camera, const DepthImage& depth) {
  const auto width = static_cast<double>(depth.width);
  const auto height = static_cast<double>(depth.height);
  if (camera.width > 0 && (camera.width != width || camera.height != height))
    throw Error(fmt::format("it is {} x {}, and its intrinsics are for {} x {}", width, height, camera.width,
                            camera.height));
}

}  // namespace

DepthImage DepthImage::ofSize(std::size_t width, std::size_t height, bool isFloat) {
  requireRoomForPoints(std::uint64_t{width} * height, sizeof(float) + sizeof(Vec3f));
  return {width, height, isFloat, Buffer<float>(width * height)};
}

bool holdsDepthImage(std::string_view bytes) {
  return isTiff(bytes) ? tiffHoldsDepth(bytes) : bytes.starts_with(kPngSignature) && pngHoldsDepth(bytes);
}

RawCloud cloudOfDepth(const DepthImage& depth, const CameraModel& camera, const ReadOptions& options) {
  requireFit(camera, depth);
  if (!options.import.unit.empty() && options.import.unit != "m")
    throw Error("a depth image becomes metres; give its scale with --depth-scale, and not --unit");
  const Lens& lens = camera.lens;
  const double stated = options.import.depthScale > 0 ? options.import.depthScale : camera.depthScale;
  const double scale = stated > 0 ? stated : depth.usualScale();

  RawCloud cloud;
  auto& points = cloud.positions.emplace<Buffer<Vec3f>>(depth.values.size(), options.memory);
  parallelForItems(points.size(), [&](std::size_t i) {
    const std::size_t row = i / depth.width;
    const PixelPoint pixel{static_cast<double>(i % depth.width), static_cast<double>(row)};
    points[i] = isMeasured(depth.values[i], depth)
                    ? (lens.rayThrough(pixel) * (depth.values[i] / scale)).as<float>()
                    : Vec3f{NAN, NAN, NAN};
  });
  cloud.rows = std::max<std::size_t>(depth.height, 1);
  cloud.up = UpAxis::MinusY;
  cloud.scans = {{.count = points.size(), .clue = SensorClue::Viewpoint}};
  cloud.stated = StatedCoordinates::in(LengthUnit::Metre);
  cloud.sources = {
      {.name = {},
       .format = fmt::format("depth image, {} to a metre{}; fx {:g}, fy {:g}, cx {:g}, cy {:g}{}", scale,
                             stated > 0 ? "" : " (assumed)", lens.fx, lens.fy, lens.cx, lens.cy,
                             lens.distorts() ? ", undistorted" : ""),
       .points = points.size()}};
  if (!(stated > 0))
    cloud.warnings.push_back(
        fmt::format("it states no scale, so its values are assumed to be {}; to change that, set the depth "
                    "scale (--depth-scale, or Open > How this file is read)",
                    depth.isFloat ? "metres" : "millimetres"));
  const auto isOffCentre = [](double centre, std::size_t size) {
    return std::abs(centre / static_cast<double>(size) - 0.5) > 0.2;
  };
  if (camera.width == 0 && (isOffCentre(lens.cx, depth.width) || isOffCentre(lens.cy, depth.height)))
    cloud.warnings.push_back(
        fmt::format("its intrinsics have their centre at ({:g}, {:g}), far from that of its {} x {} pixels. "
                    "They may be of another image size",
                    lens.cx, lens.cy, depth.width, depth.height));
  return cloud;
}

RawCloud readDepthFile(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  const DepthImage depth = decodeDepthImage(bytes);
  if (options.import.intrinsics.empty()) {
    const std::string beside = intrinsicsBeside(path);
    throw AmbiguousInput(kNoIntrinsics, "give --intrinsics FX,FY,CX,CY or a file" +
                                            (beside.empty() ? "" : ", such as " + beside));
  }
  return cloudOfDepth(depth, openIntrinsics(options.import.intrinsics), options);
}

std::string intrinsicsBeside(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path(path).parent_path();
  for (const std::filesystem::path& place : {folder / ".", folder / ".."}) {
    std::vector<std::string> files;
    if (!refusalOf([&] { files = filesIn(place); }).empty()) continue;
    for (const std::string& file : files) {
      const std::string name = lowerCase(nameOfFiles({file}));
      const bool named =
          name.find("intrinsic") != std::string::npos || name.find("camera") != std::string::npos;
      if (named && !isImageFile(file) && refusalOf([&] { openIntrinsics(file); }).empty())
        return std::filesystem::path(file).lexically_normal();
    }
  }
  return {};
}

void previewDepth(std::string_view bytes, ImportPreview& preview) {
  const DepthImage depth = decodeDepthImage(bytes);
  std::vector<float> measured;
  std::ranges::copy_if(depth.values, std::back_inserter(measured),
                       [&](float value) { return isMeasured(value, depth); });
  const auto [nearest, farthest] =
      measured.empty() ? std::ranges::minmax_result<float>{} : std::ranges::minmax(measured);
  preview.firstLines = {fmt::format("{} x {} pixels, with values from {:g} to {:g}", depth.width,
                                    depth.height, nearest, farthest)};

  const ImportChoices& choices = preview.choices;
  CameraModel camera;
  if (choices.intrinsics.empty()) {
    preview.doubt = kNoIntrinsics;
  } else {
    camera = openIntrinsics(choices.intrinsics);
  }
  const double stated = choices.depthScale > 0 ? choices.depthScale : camera.depthScale;
  const double scale = stated > 0 ? stated : depth.usualScale();
  preview.firstLines[0] += fmt::format(", which is {:.3g} to {:.3g} m at {}{} to a metre", nearest / scale,
                                       farthest / scale, stated > 0 ? "" : "an assumed ", scale);
  requireFit(camera, depth);
}

}  // namespace voxelscope
