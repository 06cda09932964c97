#include "core/base/parallel.hpp"
#include "core/image/host_converters.hpp"

#include <opencv2/imgproc.hpp>

namespace voxelscope {
namespace {

// As in any program that takes frame after frame, the images between the steps are kept, and not allocated
// again.
const cv::Mat& greyImage(const cv::Mat& in) {
  thread_local cv::Mat grey;
  cv::cvtColor(in, grey, cv::COLOR_RGB2GRAY);
  return grey;
}

void findEdges(const cv::Mat& in, int size, cv::Mat& out) {
  thread_local cv::Mat slope;
  thread_local cv::Mat alongY;
  const cv::Mat& grey = greyImage(in);
  cv::Sobel(grey, slope, CV_16S, 1, 0, size);
  cv::convertScaleAbs(slope, out);
  cv::Sobel(grey, slope, CV_16S, 0, 1, size);
  cv::convertScaleAbs(slope, alongY);
  cv::add(out, alongY, out);
}

void countLevels(const cv::Mat& in, std::uint8_t* out) {
  // calcHist gives floats, which are whole numbers only up to 2^24.
  const int rows = std::max(1, (1 << 24) / in.cols);
  const cv::Mat& grey = greyImage(in);
  cv::Mat counts(kGreyLevels, 1, CV_32S, out);
  counts = 0;
  for (int top = 0; top < in.rows; top += rows) {
    cv::Mat part;
    cv::calcHist(std::vector{grey.rowRange(top, std::min(top + rows, in.rows))}, {0}, {}, part, {kGreyLevels},
                 {0, kGreyLevels});
    part.convertTo(part, CV_32S);
    counts += part;
  }
}

}  // namespace

void convertWithOpenCv(const FrameView& frame) {
  const int before = cv::getNumThreads();
  // Changing the count rebuilds OpenCV's pool, so it is left as it is for the next frame.
  if (before != currentThreads()) cv::setNumThreads(currentThreads());
  const auto matrixOf = [](const PixelLayout& layout, const std::uint8_t* bytes) {
    return cv::Mat(layout.height, layout.width, CV_8UC(layout.channels), const_cast<std::uint8_t*>(bytes),
                   layout.step);
  };
  const cv::Mat in = matrixOf(frame.input, frame.in);
  cv::Mat out = matrixOf(frame.output, frame.out);
  if (frame.op == ImageOp::Blur) return cv::GaussianBlur(in, out, {frame.taps.count, frame.taps.count}, 0);
  if (frame.op == ImageOp::Sobel) return findEdges(in, frame.taps.count, out);
  if (frame.op == ImageOp::Histogram) return countLevels(in, frame.out);
  constexpr std::array kCodes{cv::COLOR_RGB2GRAY, cv::COLOR_BGR2RGB, cv::COLOR_BGR2GRAY};
  cv::cvtColor(in, out, kCodes.at(static_cast<std::size_t>(frame.op)));
}

}  // namespace voxelscope
