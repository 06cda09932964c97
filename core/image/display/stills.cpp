#include "core/image/display/stills.hpp"

#include "core/image/display/image_picture.hpp"

namespace voxelscope {
namespace {

constexpr int kLongestSide = 1024;

Still stillOf(std::string title, ImagePicture picture) {
  while (picture.levels.size() > 1 && std::max(picture.width(), picture.height()) > kLongestSide)
    picture.levels.erase(picture.levels.begin());
  Raster raster{picture.width(), picture.height(), {}};
  raster.pixels = Buffer<Colour>(static_cast<std::size_t>(raster.columns) * raster.rows);
  for (int i = 0; i < raster.columns * raster.rows; ++i)
    raster.pixels[i] = picture.colourAt({i % raster.columns, i / raster.columns});
  return {std::move(title), std::move(raster), picture.legend};
}

}  // namespace

std::vector<Still> stillsOf(const ImageReport& report) {
  std::vector<Still> stills{stillOf("The input", *pictureOf(report.job.image))};
  if (report.run(0) != nullptr)
    stills.push_back(stillOf("A: " + report.label(0), *pictureOf(report.run(0)->result)));
  if (report.difference)
    stills.push_back(stillOf(
        "A less " + report.label(1),
        *differencePicture(report.run(0)->result, report.run(1)->result, report.difference->largest)));
  return stills;
}

}  // namespace voxelscope
