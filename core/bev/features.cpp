#include "core/bev/features.hpp"

#include "core/base/parallel.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <mutex>

namespace voxelscope {
namespace {

constexpr std::array kSigmas{0.7, 1.4, 2.8, 5.6};

/// Beyond the image it is black, as Pillow's crop is.
cv::Mat cropped(const cv::Mat& whole, const InputView& view) {
  cv::Mat scaled;
  const cv::Size size(std::max(1, static_cast<int>(whole.cols * view.scaleX + 1e-9)),
                      std::max(1, static_cast<int>(whole.rows * view.scaleY + 1e-9)));
  cv::resize(whole, scaled, size, 0, 0, cv::INTER_AREA);
  const cv::Rect wanted(cv::Rect2d(view.left, view.top, view.width, view.height));
  const cv::Rect inside = wanted & cv::Rect({}, size);
  cv::Mat part = cv::Mat::zeros(wanted.size(), CV_8UC3);
  if (!inside.empty()) scaled(inside).copyTo(part(inside - wanted.tl()));
  return part;
}

/// RGB from 0 to 1.
cv::Mat resized(const Camera& camera, PixelSize size) {
  const Image& image = *camera.image;
  cv::Mat whole(image.height, image.width, CV_8UC3, const_cast<std::uint8_t*>(image.pixels.data()));
  if (camera.optics.crop.width > 0) whole = cropped(whole, camera.optics.crop);
  cv::Mat small;
  cv::resize(whole, small, {size.columns, size.rows}, 0, 0, cv::INTER_AREA);
  small.convertTo(small, CV_32F, 1.0 / 255);
  return small;
}

/// Not cv::magnitude, whose last bit differs from run to run in conda-forge's build.
void fillLengths(const cv::Mat& xs, const cv::Mat& ys, cv::Mat lengths) {
  std::transform(xs.ptr<float>(), xs.ptr<float>() + xs.total(), ys.ptr<float>(), lengths.ptr<float>(),
                 [](float x, float y) { return std::sqrt(x * x + y * y); });
}

void filterImage(const Camera& camera, PixelSize size, float* out) {
  const auto next = [&] {
    return cv::Mat(size.rows, size.columns, CV_32F,
                   std::exchange(out, out + static_cast<std::ptrdiff_t>(size.rows) * size.columns));
  };
  const cv::Mat rgb = resized(camera, size);
  for (int channel = 0; channel < 3; ++channel) cv::extractChannel(rgb, next(), channel);
  cv::cvtColor(rgb, next(), cv::COLOR_RGB2GRAY);

  // OpenCV fills its Lab tables on first use, with no lock, and the cameras come here side by side.
  static std::once_flag tablesFilled;
  std::call_once(tablesFilled, [] {
    cv::cvtColor(cv::Mat::zeros(1, 1, CV_32FC3), cv::Mat(1, 1, CV_32FC3), cv::COLOR_RGB2Lab);
  });
  cv::Mat lab;
  cv::cvtColor(rgb, lab, cv::COLOR_RGB2Lab);
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat plane;
    cv::extractChannel(lab, plane, channel);
    for (const double sigma : kSigmas) {
      const std::array maps{next(), next(), next(), next(), next()};
      // The scale factors keep all of the channels to about the same size.
      cv::GaussianBlur(plane / 100, maps[0], {}, sigma);
      cv::Sobel(maps[0], maps[1], CV_32F, 1, 0, 3, sigma / 2);
      cv::Sobel(maps[0], maps[2], CV_32F, 0, 1, 3, sigma / 2);
      fillLengths(maps[1], maps[2], maps[3]);
      cv::Laplacian(maps[0], maps[4], CV_32F, 1, 4 * sigma * sigma);
    }
  }
}

}  // namespace

PixelSize parsePixelSize(std::string_view text) {
  constexpr std::uint64_t kLargest = 8192;
  const std::vector<std::string_view> words = split(text, 'x');
  const std::uint64_t rows = parseCount(words.front()).value_or(0);
  const std::uint64_t columns = parseCount(words.back()).value_or(0);
  if (words.size() != 2 || rows == 0 || columns == 0 || std::max(rows, columns) > kLargest)
    throw UsageError(fmt::format("a size is given as ROWSxCOLUMNS, each from 1 to {}, and not {}", kLargest,
                                 inQuotes(text)));
  return {static_cast<int>(rows), static_cast<int>(columns)};
}

std::string pixelSizeText(PixelSize size) {
  return fmt::format("{}x{}", size.rows, size.columns);
}

Tensor filterBank(const std::vector<Camera>& cameras, PixelSize size, const Task& task) {
  Tensor features = Tensor::ofShape({cameras.size(), kFilterBankChannels, static_cast<std::size_t>(size.rows),
                                     static_cast<std::size_t>(size.columns)});
  parallelFor(cameras.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    filterImage(cameras[i], size, &features.values[i * (features.values.size() / cameras.size())]);
  });
  return features;
}

std::string filterBankChannelName(std::size_t channel) {
  constexpr std::array kPlain{"red", "green", "blue", "grey"};
  constexpr std::array kFilters{"blur", "slope along x", "slope along y", "slope", "Laplacian"};
  if (channel < kPlain.size()) return kPlain[channel];
  const std::size_t scale = (channel - kPlain.size()) / kFilters.size();
  return fmt::format("{} of {}, σ {}", kFilters[(channel - kPlain.size()) % kFilters.size()],
                     "Lab"[scale / kSigmas.size() % 3], kSigmas[scale % kSigmas.size()]);
}

Tensor colourFeatures(const std::vector<Camera>& cameras, PixelSize size, const Task& task) {
  const auto rows = static_cast<std::size_t>(size.rows);
  const auto columns = static_cast<std::size_t>(size.columns);
  Tensor features = Tensor::ofShape({cameras.size(), 3, rows, columns});
  parallelFor(cameras.size(), [&](std::size_t i) {
    task.throwIfCancelled();
    const cv::Mat rgb = resized(cameras[i], size);
    for (int channel = 0; channel < 3; ++channel)
      cv::extractChannel(
          rgb, cv::Mat(rgb.size(), CV_32F, &features.values[(3 * i + channel) * rows * columns]), channel);
  });
  return features;
}

std::string openCvVersion() {
  return cv::getVersionString();
}

}  // namespace voxelscope
