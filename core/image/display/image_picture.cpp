#include "core/image/display/image_picture.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

namespace voxelscope {
namespace {

using Level = ImagePicture::Level;
using Four = std::array<int, 4>;

constexpr int kSmallestLevel = 128;
/// Of a histogram, and of the greys below it.
constexpr int kBarHeight = 150;
constexpr int kRampHeight = 10;
/// In a difference's palette. Lower entries are for an A that is less.
constexpr int kEqual = 128;
constexpr int kFaintest = 50;
constexpr Colour kEqualColour = opaque(0x23262d);
constexpr Colour kLessColour = opaque(0x56b4e9);
constexpr Colour kMoreColour = opaque(0xf0a020);

template <class ValueAt>
Level makeLevel(int width, int height, int channels, const Task& task, const ValueAt& valueAt) {
  const PixelLayout layout{width, height, channels, static_cast<std::size_t>(width) * channels};
  const auto bytes = std::make_shared<Buffer<std::uint8_t>>(layout.bytes());
  parallelForItems(
      height,
      [&](std::size_t y) {
        task.throwIfCancelled();
        std::uint8_t* row = &(*bytes)[y * layout.step];
        for (int x = 0; x < width; ++x) {
          for (int c = 0; c < channels; ++c)
            *row++ = static_cast<std::uint8_t>(valueAt(x, static_cast<int>(y), c));
        }
      },
      32);
  return {layout, {bytes, bytes->data()}};
}

int byteAt(const Level& level, int x, int y, int channel) {
  return level.bytes
      .get()[y * level.layout.step + static_cast<std::size_t>(x) * level.layout.channels + channel];
}

template <class Merge>
std::vector<Level> halvings(Level whole, const Task& task, const Merge& merge) {
  std::vector<Level> levels{std::move(whole)};
  while (std::max(levels.back().layout.width, levels.back().layout.height) > kSmallestLevel) {
    const Level last = levels.back();
    const PixelLayout& from = last.layout;
    levels.push_back(
        makeLevel((from.width + 1) / 2, (from.height + 1) / 2, from.channels, task, [&](int x, int y, int c) {
          const int right = std::min(2 * x + 1, from.width - 1);
          const int below = std::min(2 * y + 1, from.height - 1);
          return merge(Four{byteAt(last, 2 * x, 2 * y, c), byteAt(last, right, 2 * y, c),
                            byteAt(last, 2 * x, below, c), byteAt(last, right, below, c)});
        }));
  }
  return levels;
}

constexpr auto kMean = [](const Four& values) {
  return (values[0] + values[1] + values[2] + values[3] + 2) / 4;
};

/// A mean that does not fade to nothing, and in which opposite signs do not cancel.
constexpr auto kVisibleMean = [](const Four& values) {
  int size = 0;
  int sum = 0;
  for (const int value : values) {
    size += std::abs(value - kEqual);
    sum += value - kEqual;
  }
  return size == 0 ? kEqual : kEqual + (sum < 0 ? -1 : 1) * std::max(size / 4, kFaintest);
};

Level levelOf(const ConvertedPtr& result) {
  return {result->layout, {result, result->bytes.data()}};
}

ImagePicturePtr plainPicture(const Level& whole, const Task& task) {
  ImagePicture picture{halvings(whole, task, kMean)};
  for (std::uint32_t grey = 0; whole.layout.channels == 1 && grey < 256; ++grey)
    picture.palette.push_back(opaque(grey * 0x010101));
  picture.valueAt = [whole](Pixel pixel) {
    std::vector<std::string> lines(whole.layout.channels);
    for (int c = 0; c < whole.layout.channels; ++c)
      lines[c] = std::to_string(byteAt(whole, pixel.x, pixel.y, c));
    return joined(lines, "\n");
  };
  return std::make_shared<const ImagePicture>(std::move(picture));
}

int differenceAt(const Level& a, const Level& b, int x, int y) {
  int largest = 0;
  for (int c = 0; c < a.layout.channels; ++c) {
    const int difference = byteAt(a, x, y, c) - byteAt(b, x, y, c);
    if (std::abs(difference) > std::abs(largest)) largest = difference;
  }
  return largest;
}

Colour differenceColour(int entry) {
  const Colour to = entry < kEqual ? kLessColour : kMoreColour;
  const auto mix = [share = std::min(1.0, std::abs(entry - kEqual) / 127.0)](int low, int high) {
    return static_cast<std::uint8_t>(std::lround(low + share * (high - low)));
  };
  return {mix(kEqualColour.r, to.r), mix(kEqualColour.g, to.g), mix(kEqualColour.b, to.b), 255};
}

}  // namespace

Colour ImagePicture::colourAt(Pixel pixel) const {
  const auto byte = [&](int channel) {
    return static_cast<std::uint8_t>(byteAt(levels[0], pixel.x, pixel.y, channel));
  };
  return palette.empty() ? Colour{byte(0), byte(1), byte(2), 255} : palette[byte(0)];
}

ConvertedPtr drawnResult(const ConvertedPtr& result) {
  if (!result->isHistogram()) return result;
  const std::vector<std::uint32_t> counts = result->counts();
  const double most = std::max(1U, std::ranges::max(counts));
  const Level bars = makeLevel(kGreyLevels, kBarHeight + kRampHeight, 1, {}, [&](int x, int y, int) {
    if (y >= kBarHeight) return x;
    return kBarHeight - y <= std::ceil(kBarHeight * (counts[x] / most)) ? 215 : 32;
  });
  return std::make_shared<const Converted>(
      Converted{bars.layout, {bars.bytes.get(), bars.bytes.get() + bars.layout.bytes()}});
}

void saveResult(const ConvertedPtr& result, const std::string& path) {
  const ConvertedPtr drawn = drawnResult(result);
  savePng(drawn->layout.width, drawn->layout.height, drawn->bytes, path);
}

ImagePicturePtr pictureOf(const ImagePtr& image, const Task& task) {
  return plainPicture({ImageJob{image}.input(), {image, image->pixels.data()}}, task);
}

ImagePicturePtr pictureOf(const ConvertedPtr& result, const Task& task) {
  ImagePicture picture = *plainPicture(levelOf(drawnResult(result)), task);
  if (result->isHistogram())
    picture.valueAt = [counts = result->counts()](Pixel pixel) { return std::to_string(counts.at(pixel.x)); };
  return std::make_shared<const ImagePicture>(std::move(picture));
}

ImagePicturePtr differencePicture(const ConvertedPtr& a, const ConvertedPtr& b, int full, const Task& task) {
  full = std::clamp(full, 1, 255);
  std::function<int(int, int)> at = [first = levelOf(a), second = levelOf(b)](int x, int y) {
    return differenceAt(first, second, x, y);
  };
  if (a->isHistogram())
    at = [first = a->counts(), second = b->counts()](int x, int) {
      return static_cast<int>(first[x] - second[x]);
    };
  const PixelLayout layout = drawnResult(a)->layout;
  const Level whole = makeLevel(layout.width, layout.height, 1, task, [&](int x, int y, int) {
    const int difference = at(x, y);
    if (difference == 0) return kEqual;
    return kEqual +
           (difference < 0 ? -1 : 1) * std::clamp(127 * std::min(std::abs(difference), full) / full, 1, 127);
  });
  ImagePicture picture{halvings(whole, task, kVisibleMean)};
  for (int entry = 0; entry < 256; ++entry) picture.palette.push_back(differenceColour(entry));
  const std::string size = std::to_string(full);
  picture.legend = {
      "A − B", {}, {{kLessColour, "−" + size}, {kEqualColour, "equal"}, {kMoreColour, "+" + size}}};
  picture.valueAt = [at](Pixel pixel) {
    const int difference = at(pixel.x, pixel.y);
    return (difference > 0 ? "+" : (difference < 0 ? "−" : "")) + std::to_string(std::abs(difference));
  };
  return std::make_shared<const ImagePicture>(std::move(picture));
}

}  // namespace voxelscope
