#include "core/base/parallel.hpp"
#include "core/image/host_converters.hpp"

#include <opencv2/imgproc.hpp>

namespace voxelscope {

void convertWithOpenCv(const FrameView& frame) {
  const int before = cv::getNumThreads();
  // Changing the count rebuilds OpenCV's pool, so it is left as it is for the next frame.
  if (before != currentThreads()) cv::setNumThreads(currentThreads());
  const auto matrixOf = [](const PixelLayout& layout, const std::uint8_t* bytes) {
    return cv::Mat(layout.height, layout.width, CV_8UC(layout.channels), const_cast<std::uint8_t*>(bytes),
                   layout.step);
  };
  constexpr std::array kCodes{cv::COLOR_RGB2GRAY, cv::COLOR_BGR2RGB, cv::COLOR_BGR2GRAY};
  cv::Mat out = matrixOf(frame.output, frame.out);
  cv::cvtColor(matrixOf(frame.input, frame.in), out, kCodes.at(static_cast<std::size_t>(frame.op)));
}

}  // namespace voxelscope
