#include "core/io/camera_file.hpp"

#include "core/io/json_file.hpp"
#include "core/io/text/number_rows.hpp"
#include "core/io/yaml_file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxelscope {
namespace {

std::vector<double> leftThreeByThree(const std::vector<double>& m, std::size_t columns) {
  return {m[0],
          m[1],
          m[2],
          m[columns],
          m[columns + 1],
          m[columns + 2],
          m[2 * columns],
          m[2 * columns + 1],
          m[2 * columns + 2]};
}

/// A matrix may be stored row by row, or as Open3D and MATLAB do, column by column.
Lens lensOfNumbers(std::vector<double> m) {
  if (m.size() == 4) m = {m[0], 0, m[2], 0, m[1], m[3], 0, 0, 1};
  if (m.size() == 12 || m.size() == 16) m = leftThreeByThree(m, 4);
  if (m.size() != 9)
    throw Error(
        fmt::format("it has {}, and intrinsics are fx, fy, cx and cy, or a matrix of 3 x 3, 3 x 4 or 4 x 4",
                    formatCount(m.size(), "number")));
  if (m[2] == 0 && m[5] == 0) m = {m[0], m[3], m[6], m[1], m[4], m[7], m[2], m[5], m[8]};
  return lensOf(m, "it");
}

int pixelsOf(double count) {
  if (!(count >= 0 && count <= 1e6)) throw Error("its width and height must be numbers of pixels");
  return static_cast<int>(count);
}

CameraModel fromJson(std::string_view text) {
  nlohmann::ordered_json json = parseUsersJson(text);
  if (json.contains("intrinsic")) json = nlohmann::ordered_json(json["intrinsic"]);
  if (!json.contains("intrinsic_matrix")) throw Error("it has no intrinsic_matrix, as Open3D's JSON does");
  const auto number = [](const auto& value) {
    if (!value.is_number())
      throw Error("its intrinsic_matrix, width, height and depth_scale must be numbers");
    return value.template get<double>();
  };
  std::vector<double> matrix;
  for (const auto& row : json["intrinsic_matrix"]) {
    for (const auto& value : row) matrix.push_back(number(value));
  }
  const auto optional = [&](const char* key) { return json.contains(key) ? number(json[key]) : 0; };
  return {lensOfNumbers(matrix),
          pixelsOf(optional("width")),
          pixelsOf(optional("height")),
          {},
          optional("depth_scale")};
}

/// The calibrator's file and a printed message have other names for the same things.
CameraCalibration fromYaml(std::string_view text) {
  // OpenCV's first line is no valid directive.
  if (text.starts_with("%YAML:")) text.remove_prefix(std::min(text.find('\n'), text.size()));
  CameraCalibration camera;
  parseYaml(text, [&](const YAML::Node& root) {
    const auto find = [&](std::initializer_list<const char*> keys) {
      const auto* key =
          std::ranges::find_if(keys, [&](const char* each) { return root.IsMap() && root[each]; });
      return key != keys.end() ? root[*key] : YAML::Node();
    };
    const auto numbers = [&](std::initializer_list<const char*> keys) {
      const YAML::Node node = find(keys);
      return node.IsNull() ? std::vector<double>()
                           : (node.IsMap() ? node["data"] : node).as<std::vector<double>>();
    };
    camera.width = pixelsOf(find({"image_width", "width"}).as<double>(0));
    camera.height = pixelsOf(find({"image_height", "height"}).as<double>(0));
    if (const YAML::Node model = find({"distortion_model", "camera_model"}); model.IsScalar())
      camera.model = model.Scalar();
    camera.distortion = numbers({"distortion_coefficients", "D", "d"});
    camera.matrix = numbers({"camera_matrix", "K", "k"});
    camera.projection = numbers({"projection_matrix", "P", "p"});
  });
  if (camera.matrix.size() != 9)
    throw Error("it has no camera_matrix of nine numbers, as a camera_info does");
  return camera;
}

}  // namespace

Lens lensOf(const std::vector<double>& m, const std::string& what) {
  const bool finite = std::ranges::all_of(m, [](double value) { return std::isfinite(value); });
  if (!finite || !(m[0] > 0 && m[4] > 0) || m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    throw Error(what +
                " is not a camera matrix [[fx, 0, cx], [0, fy, cy], [0, 0, 1]] with fx and fy above 0");
  return {m[0], m[4], m[2], m[5], m[1]};
}

bool isFisheyeModel(const std::string& name) {
  return std::ranges::any_of(
      std::array{"equi", "fisheye", "kannala", "opencv_fisheye", "kb4"}, [&](const char* start) {
        return lowerCase(name).starts_with(start) && !lowerCase(name).starts_with("equirect");
      });
}

void setDistortion(Lens& lens, const std::vector<double>& coefficients, const std::string& model) {
  if (lens.fisheye || isFisheyeModel(model)) {
    constexpr std::array kOwn{&Lens::k1, &Lens::k2, &Lens::k3, &Lens::k4};
    lens.fisheye = true;
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
      if (!std::isfinite(coefficients[i]) || (i >= kOwn.size() && coefficients[i] != 0))
        throw Error("a fisheye's distortion is the four numbers k1 to k4");
      if (i < kOwn.size()) lens.*kOwn.at(i) = coefficients[i];
    }
    return;
  }
  if (!model.empty() && model != "plumb_bob" && model != "radtan" && model != "rational_polynomial")
    throw Error("its distortion model is " + inQuotes(model) +
                ", and only OpenCV's standard and fisheye ones are known");
  for (std::size_t i = 0; i < coefficients.size(); ++i) {
    if (!std::isfinite(coefficients[i])) throw Error("its distortion is not finite");
    if (i < kDistortionCoefficients.size()) {
      lens.*kDistortionCoefficients.at(i) = coefficients[i];
    } else if (coefficients[i] != 0) {
      throw Error("distortion takes at most k1, k2, p1, p2, k3, k4, k5, k6");
    }
  }
}

CameraModel CameraCalibration::modelOf(bool rectified) const {
  CameraModel camera{{}, width, height};
  if (rectified && projection.size() == 12 && projection[0] != 0) {
    camera.lens = lensOf(leftThreeByThree(projection, 4), "its projection matrix");
    camera.offset = {-projection[3] / camera.lens.fx, -projection[7] / camera.lens.fy, 0};
    if (!isFinite(camera.offset)) throw Error("its projection matrix is not finite");
  } else {
    if (matrix.at(0) == 0) throw Error("its camera matrix is zero, so the camera was never calibrated");
    camera.lens = lensOf(matrix, "its matrix");
    // A fisheye is no pinhole even with all of its coefficients at zero.
    const bool plain = std::ranges::count(distortion, 0) == std::ssize(distortion) && !isFisheyeModel(model);
    if (!rectified && !plain) setDistortion(camera.lens, distortion, lowerCase(model));
  }
  camera.lens.cx -= corner[0];
  camera.lens.cy -= corner[1];
  camera.lens = camera.lens.scaled(1.0 / binning[0], 1.0 / binning[1]);
  return camera;
}

CameraModel parseCameraFile(std::string_view bytes, bool rectified) {
  const Utf8Text decoded(bytes);
  const std::string_view text = decoded.view();
  if (trimmed(text).starts_with('{') || text.find("\"intrinsic") != std::string_view::npos)
    return fromJson(text);
  for (const char* key : {"camera_matrix", "distortion_model:", "image_width"}) {
    if (text.find(key) != std::string_view::npos) return fromYaml(text).modelOf(rectified);
  }
  std::vector<double> numbers;
  for (const NumberRows::Row& row : readNumberRows(text).rows)
    numbers.insert(numbers.end(), row.values.begin(), row.values.end());
  return {lensOfNumbers(numbers)};
}

CameraModel openIntrinsics(const std::string& given, bool rectified) {
  std::string list = given;
  std::ranges::replace(list, ',', ' ');
  std::vector<double> numbers;
  bool allNumbers = true;
  for (const std::string_view word : split(list, ' ')) {
    if (const auto value = parseNumber(word)) numbers.push_back(*value);
    allNumbers = allNumbers && (word.empty() || parseNumber(word));
  }
  CameraModel camera;
  const std::string failure = refusalOf([&] {
    camera = allNumbers ? CameraModel{lensOfNumbers(numbers)}
                        : parseCameraFile(MappedFile(given).bytes(), rectified);
  });
  if (!failure.empty())
    throw Error((allNumbers ? "the intrinsics " + inQuotes(given) : given) + ": " + failure);
  return camera;
}

}  // namespace voxelscope
