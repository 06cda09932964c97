#include "core/image/test_images.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/samples/samples.hpp"

#include <map>
#include <numbers>

namespace voxelscope {
namespace {

constexpr std::string_view kChart = "sample:chart";
constexpr std::string_view kSizedChart = "sample:chart?size=";

template <class ColourAt>
Image painted(int width, int height, const ColourAt& colourAt) {
  Image image{width, height, Buffer<std::uint8_t>(std::size_t{3} * width * height)};
  parallelForItems(
      height,
      [&](std::size_t y) {
        for (int x = 0; x < width; ++x) {
          const Vec3f colour = colourAt(x, static_cast<int>(y));
          for (int channel = 0; channel < 3; ++channel)
            image.pixels[3 * (y * width + x) + channel] =
                static_cast<std::uint8_t>(255 * std::clamp(colour[channel], 0.0F, 1.0F) + 0.49F);
        }
      },
      16);
  return image;
}

Vec3f hue(float turns) {
  const auto part = [turns](float shift) {
    return std::clamp(std::abs(6 * (turns + shift - std::floor(turns + shift)) - 3) - 1, 0.0F, 1.0F);
  };
  return {part(0), part(2 / 3.0F), part(1 / 3.0F)};
}

/// Colour bars above a wheel of hues, and a ramp of pure greys below. `u` and `v` run from 0 to 1.
Vec3f chartColour(float u, float v, float aspect) {
  constexpr std::array<Vec3f, 8> kBars{
      {{1, 1, 1}, {1, 1, 0}, {0, 1, 1}, {0, 1, 0}, {1, 0, 1}, {1, 0, 0}, {0, 0, 1}, {0, 0, 0}}};
  constexpr Vec3f kWhite{1, 1, 1};
  if (v < 0.14F) return kBars.at(static_cast<std::size_t>(u * 8));
  if (v > 0.86F) return kWhite * u;
  const float across = (u - 0.5F) * aspect;
  const float radius = std::hypot(across, v - 0.5F) / 0.32F;
  if (radius > 1) return Vec3f{u, 0.35F, 1 - u} * (1 - v);
  return hue(std::atan2(0.5F - v, across) / (2 * std::numbers::pi_v<float>)) * radius + kWhite * (1 - radius);
}

std::pair<int, int> sizeNamed(const std::string& text) {
  constexpr std::uint64_t kLongest = 16384;
  const std::map<std::string, std::pair<int, int>> named{{"vga", {640, 480}},
                                                         {"720p", {1280, 720}},
                                                         {"1080p", {1920, 1080}},
                                                         {"4k", {3840, 2160}},
                                                         {"8k", {7680, 4320}}};
  if (named.contains(text)) return named.at(text);
  const std::vector<std::string_view> words = split(text, 'x');
  const std::uint64_t width = parseCount(words.front()).value_or(0);
  const std::uint64_t height = parseCount(words.back()).value_or(0);
  if (words.size() != 2 || std::min(width, height) == 0 || std::max(width, height) > kLongest)
    throw Error(std::string(kSizedChart) + text +
                ": a size is vga, 720p, 1080p, 4k, 8k, or WIDTHxHEIGHT up to " + formatCount(kLongest));
  return {static_cast<int>(width), static_cast<int>(height)};
}

}  // namespace

bool isImageName(const std::string& name) {
  return isImageFile(name) || name.starts_with(kChart) || name == "sample:colours";
}

Image openImage(const std::string& name) {
  if (!isSampleName(name)) return readImage(name);
  if (name == "sample:colours")
    return painted(4096, 4096, [](int x, int y) {
      return Vec3<int>{y / 16, y % 16 * 16 + x / 256, x % 256}.as<float>() / 255;
    });
  if (name != kChart && !name.starts_with(kSizedChart))
    throw Error(name + ": the built-in images are sample:chart, sample:chart?size=SIZE and sample:colours");
  const std::pair<int, int> size =
      sizeNamed(name == kChart ? "1080p" : lowerCase(name.substr(kSizedChart.size())));
  const auto width = static_cast<float>(size.first);
  const auto height = static_cast<float>(size.second);
  return painted(size.first, size.second, [=](int x, int y) {
    return chartColour((static_cast<float>(x) + 0.5F) / width, (static_cast<float>(y) + 0.5F) / height,
                       width / height);
  });
}

}  // namespace voxelscope
