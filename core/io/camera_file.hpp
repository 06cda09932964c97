#pragma once

#include "core/geometry/lens.hpp"

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace voxelscope {

struct CameraModel {
  Lens lens;
  /// Of the images that it is for. 0 if that is not stated.
  int width = 0;
  int height = 0;
  /// Where the camera is within the frame that its images name. Only the second of a stereo pair has this.
  Vec3d offset{};
  /// A depth image's values in a metre. 0 if that is not stated.
  double depthScale = 0;
};

/// ROS's CameraInfo, from a message or a YAML file.
struct CameraCalibration {
  int width = 0;
  int height = 0;
  std::string model;
  std::vector<double> distortion;
  /// 3 x 3 and 3 x 4, row by row. The second is for rectified images.
  std::vector<double> matrix;
  std::vector<double> projection;
  /// The images are a part of the sensor that starts at this pixel, binned by these factors.
  std::array<int, 2> corner{0, 0};
  std::array<int, 2> binning{1, 1};

  /// Throws Error for a camera that was never calibrated, or a lens of an unknown model.
  CameraModel modelOf(bool rectified) const;
};

/// From the nine entries of a camera matrix, row by row. Throws Error, which starts with `what`.
Lens lensOf(const std::vector<double>& matrix, const std::string& what);

/// In OpenCV's order.
inline constexpr std::array kDistortionCoefficients{&Lens::k1, &Lens::k2, &Lens::p1, &Lens::p2,
                                                    &Lens::k3, &Lens::k4, &Lens::k5, &Lens::k6};
/// Whether a name such as "equidistant" stands for OpenCV's fisheye model.
bool isFisheyeModel(const std::string& name);
/// Throws Error if there are more than those, or the model is another.
void setDistortion(Lens& lens, const std::vector<double>& coefficients, const std::string& model = {});

/// A matrix in text, Open3D's JSON or a camera_info YAML. Throws Error with the cause.
CameraModel parseCameraFile(std::string_view bytes, bool rectified = false);

/// "FX,FY,CX,CY", or the path of such a file. Throws Error, naming the file.
CameraModel openIntrinsics(const std::string& given, bool rectified = false);

}  // namespace voxelscope
