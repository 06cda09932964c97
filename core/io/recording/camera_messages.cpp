// The half of messages.hpp that is about cameras.

#include "core/base/text.hpp"
#include "core/io/recording/messages.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include <map>

namespace voxelscope {
namespace {

/// A sensor_msgs/Image. It refers to the message.
struct RawPixels {
  std::uint64_t height;
  std::uint64_t width;
  std::string encoding;
  std::endian order;
  std::uint64_t step;
  std::string_view data;

  explicit RawPixels(const Message& message) {
    MessageReader reader(message);
    reader.header();
    height = reader.get<std::uint32_t>();
    width = reader.get<std::uint32_t>();
    encoding = lowerCase(reader.text());
    order = reader.get<std::uint8_t>() != 0 ? std::endian::big : std::endian::little;
    step = reader.get<std::uint32_t>();
    data = reader.bytes();
  }

  void requireRoom(std::size_t pixelBytes) const {
    if (width == 0 || height == 0 || step < width * pixelBytes || height > data.size() / step)
      throw Error(fmt::format("its image claims {} x {} pixels in rows of {} bytes, and has {}", width,
                              height, step, formatCount(data.size(), "byte")));
  }
  const char* at(std::size_t row, std::size_t byte) const { return &data[row * step + byte]; }
};

/// A sensor_msgs/CompressedImage.
struct PackedPixels {
  std::string format;
  std::string_view data;

  explicit PackedPixels(const Message& message) {
    MessageReader reader(message);
    reader.header();
    format = lowerCase(reader.text());
    data = reader.bytes();
  }

  bool isDepth() const { return format.find("compresseddepth") != std::string::npos; }
};

struct Encoding {
  int channels;
  int channelBytes;
  /// OpenCV's way to RGB. Nothing if it is RGB.
  std::optional<int> conversion;
};

Encoding encodingNamed(const std::string& name) {
  // ROS names a Bayer pattern by its first two rows, and OpenCV by the two pixels from (1, 1).
  static const std::map<std::string, std::pair<int, std::optional<int>>> kStems{
      {"rgb", {3, std::nullopt}},
      {"bgr", {3, cv::COLOR_BGR2RGB}},
      {"rgba", {4, cv::COLOR_RGBA2RGB}},
      {"bgra", {4, cv::COLOR_BGRA2RGB}},
      {"mono", {1, cv::COLOR_GRAY2RGB}},
      {"bayer_rggb", {1, cv::COLOR_BayerBG2RGB}},
      {"bayer_bggr", {1, cv::COLOR_BayerRG2RGB}},
      {"bayer_gbrg", {1, cv::COLOR_BayerGR2RGB}},
      {"bayer_grbg", {1, cv::COLOR_BayerGB2RGB}}};
  if (name == "yuv422" || name == "uyvy") return {2, 1, cv::COLOR_YUV2RGB_UYVY};
  if (name == "yuv422_yuy2" || name == "yuyv") return {2, 1, cv::COLOR_YUV2RGB_YUY2};
  // The names that give only a type are in OpenCV's order of channels.
  static const std::map<std::string, std::string> kByType{
      {"8uc1", "mono8"}, {"8uc3", "bgr8"}, {"8uc4", "bgra8"}, {"16uc1", "mono16"}};
  const std::string usual = kByType.contains(name) ? kByType.at(name) : name;
  for (const auto& [stem, how] : kStems) {
    if (usual == stem + "8" || usual == stem + "16")
      return {how.first, usual == stem + "8" ? 1 : 2, how.second};
  }
  throw Error("its images are encoded as " + inQuotes(name) + ", which is not read as a picture");
}

}  // namespace

bool holdsDepth(const Message& message) {
  if (message.kind == TopicKind::CompressedImage) return PackedPixels(message).isDepth();
  const std::string encoding = RawPixels(message).encoding;
  return encoding == "16uc1" || encoding == "32fc1";
}

Image decodePicture(const Message& message) {
  if (message.kind == TopicKind::CompressedImage) {
    const PackedPixels packed(message);
    Image image;
    const std::string failure = refusalOf([&] { image = decodeImage(packed.data); });
    if (!failure.empty()) throw Error("its image, in the format " + inQuotes(packed.format) + ": " + failure);
    return image;
  }
  const RawPixels raw(message);
  const auto [channels, channelBytes, conversion] = encodingNamed(raw.encoding);
  raw.requireRoom(static_cast<std::size_t>(channels) * channelBytes);
  if (channels == 2 && raw.width % 2 != 0) throw Error("its YUV image has an odd width");

  Image image = Image::ofSize(raw.width, raw.height);
  cv::Mat stored(image.height, image.width, CV_8UC(channels));
  const std::size_t topByte = channelBytes == 2 && raw.order == std::endian::little ? 1 : 0;
  for (int row = 0; row < image.height; ++row) {
    for (std::size_t i = 0; i < raw.width * channels; ++i)
      stored.ptr<char>(row)[i] = *raw.at(row, i * channelBytes + topByte);
  }
  cv::Mat rgb(image.height, image.width, CV_8UC3, image.pixels.data());
  if (conversion) {
    cv::cvtColor(stored, rgb, *conversion);
  } else {
    stored.copyTo(rgb);
  }
  if (channelBytes == 2) image.note = kTopBitsNote;
  return image;
}

DepthImage decodeDepth(const Message& message) {
  if (message.kind == TopicKind::CompressedImage) {
    const PackedPixels packed(message);
    ByteCursor cursor(packed.data, "its depth image is too short");
    cursor.get<std::uint32_t>();
    const auto numerator = cursor.get<float>();
    const auto offset = cursor.get<float>();
    if (!cursor.rest().starts_with(kPngSignature))
      throw Error("its depth is compressed as " + inQuotes(packed.format) + ", and only PNG is read");
    DepthImage depth = decodePngDepth(cursor.rest());
    // Float depth is stored as whole steps of its inverse.
    depth.isFloat = packed.format.starts_with("32f");
    for (float& value : depth.values)
      value = depth.isFloat && value != 0 ? numerator / (value - offset) : value;
    return depth;
  }
  const RawPixels raw(message);
  const bool isFloat = raw.encoding == "32fc1";
  if (!isFloat && raw.encoding != "16uc1" && raw.encoding != "mono16")
    throw Error("its images are " + inQuotes(raw.encoding) + ", and depth is 16UC1 or 32FC1");
  const ScalarType type = isFloat ? ScalarType::Float32 : ScalarType::UInt16;
  raw.requireRoom(sizeOf(type));
  DepthImage depth = DepthImage::ofSize(raw.width, raw.height, isFloat);
  for (std::size_t i = 0; i < depth.values.size(); ++i)
    depth.values[i] =
        static_cast<float>(loadScalar(raw.at(i / raw.width, i % raw.width * sizeOf(type)), type, raw.order));
  return depth;
}

CameraCalibration decodeCameraInfo(const Message& message) {
  MessageReader reader(message);
  reader.header();
  const auto number = [&] {
    return static_cast<int>(std::min<std::uint32_t>(reader.get<std::uint32_t>(), 1'000'000));
  };
  CameraCalibration camera;
  camera.height = number();
  camera.width = number();
  camera.model = reader.text();
  camera.distortion = reader.doubles(reader.get<std::uint32_t>());
  camera.matrix = reader.doubles(9);
  reader.doubles(9);  // The turn to the rectified frame, which a message's own frame has had already.
  camera.projection = reader.doubles(12);
  camera.binning = {std::max(number(), 1), std::max(number(), 1)};
  camera.corner = {number(), number()};
  const int height = number();
  const int width = number();
  if (width > 0 && height > 0) std::tie(camera.width, camera.height) = std::pair(width, height);
  camera.width /= camera.binning[0];
  camera.height /= camera.binning[1];
  return camera;
}

}  // namespace voxelscope
