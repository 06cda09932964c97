#include "core/image/filter.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace voxelscope {
namespace {

/// OpenCV rounds the Gaussian to 256ths from the outside in. It carries each rounding error to the next tap,
/// and the middle one takes what is left.
Taps blurTaps(int count) {
  const cv::Mat exact = cv::getGaussianKernel(count, 0, CV_64F);
  Taps taps{count, 8};
  int& middle = taps.smooth.at(taps.radius()) = 1 << taps.bits;
  double error = 0;
  for (int i = 0; i < taps.radius(); ++i) {
    const double wanted = std::ldexp(exact.at<double>(i), taps.bits) + error;
    const int weight = taps.smooth.at(i) = taps.smooth.at(count - 1 - i) =
        static_cast<int>(std::lrint(wanted));
    error = wanted - weight;
    middle -= 2 * weight;
  }
  // Small weights let the sums of a narrow blur fit in 16 bits.
  for (; std::ranges::all_of(taps.smooth, [](int weight) { return weight % 2 == 0; }); --taps.bits) {
    for (int& weight : taps.smooth) weight /= 2;
  }
  return taps;
}

Taps sobelTaps(int count) {
  cv::Mat derive;
  cv::Mat smooth;
  cv::getDerivKernels(derive, smooth, 1, 0, count, false, CV_64F);
  Taps taps{count};
  for (int i = 0; i < count; ++i) {
    taps.smooth.at(i) = static_cast<int>(smooth.at<double>(i));
    taps.derive.at(i) = static_cast<int>(derive.at<double>(i));
  }
  return taps;
}

}  // namespace

Taps tapsOf(ImageOp op, int count) {
  if (!isFilter(op)) return {};
  return op == ImageOp::Blur ? blurTaps(count) : sobelTaps(count);
}

}  // namespace voxelscope
