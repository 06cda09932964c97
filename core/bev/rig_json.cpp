#include "core/base/text.hpp"
#include "core/bev/calibration.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/camera_file.hpp"
#include "core/io/folder.hpp"
#include "core/io/json_file.hpp"
#include "core/io/pose_values.hpp"
#include "core/samples/samples.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>

namespace voxelscope {
namespace {

using Json = nlohmann::ordered_json;
namespace fs = std::filesystem;

/// In the order of kDistortionCoefficients.
constexpr std::array kCoefficientNames{"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"};

/// A list of numbers, or of rows that are `columns` long.
std::vector<double> numbersOf(const Json& owner, const char* key, std::size_t columns) {
  if (!owner.contains(key)) throw Error(std::string("it has no ") + key);
  std::vector<double> numbers;
  for (const Json& row : owner[key]) {
    if (row.is_array() && columns > 0 && row.size() != columns)
      throw Error(fmt::format("the rows of {} must have {} numbers", key, columns));
    for (const Json& value : row.is_array() ? row : Json::array({row})) {
      if (!value.is_number()) throw Error(std::string(key) + " holds something that is not a number");
      numbers.push_back(value.get<double>());
    }
  }
  return numbers;
}

Pose poseIn(const Json& owner, const char* key) {
  const std::vector<double> m = numbersOf(owner, key, 4);
  if (m.size() != 12 && m.size() != 16) throw Error(std::string(key) + " must be a 4 x 4 matrix");
  if (m.size() == 16 && !(length(Vec3d{m[12], m[13], m[14]}) + std::abs(m[15] - 1) < 1e-6))
    throw Error(std::string(key) +
                " is not a rigid pose: its last row must be 0, 0, 0, 1. Is it transposed?");
  requireRigid(poseOf(m), key);
  return poseOf(m);
}

std::string textIn(const Json& owner, const char* key) {
  if (!owner.contains(key) || owner[key].is_null()) return {};
  if (!owner[key].is_string()) throw Error(std::string(key) + " must be text");
  return owner[key].get<std::string>();
}

std::string pathIn(const Json& owner, const char* key, const std::string& rig) {
  const std::string name = textIn(owner, key);
  return name.empty() || isSampleName(name) ? name : (fs::path(rig).parent_path() / name).string();
}

int sizeIn(const Json& camera, const char* key) {
  const double size = camera.contains(key) && camera[key].is_number() ? camera[key].get<double>() : 0;
  if (!(size >= 1 && size <= 1e6 && size == std::floor(size)))
    throw Error(std::string(key) + " must be a whole number of pixels");
  return static_cast<int>(size);
}

void readDistortion(const Json& camera, Lens& lens) {
  setDistortion(lens, {}, lowerCase(textIn(camera, "distortion_model")));
  // Any other spelling would otherwise be passed over, and the lens taken for perfect.
  for (const auto& [key, value] : camera.items()) {
    const std::string kind =
        value.is_string() && (lowerCase(key).ends_with("model") || lowerCase(key).ends_with("type"))
            ? lowerCase(value.get<std::string>())
            : "";
    lens.fisheye = lens.fisheye || isFisheyeModel(kind);
    for (const char* other : {"fisheye", "equi", "kannala", "omni", "spher", "ftheta"}) {
      if (kind.find(other) != std::string::npos && !isFisheyeModel(kind))
        throw Error("its " + inQuotes(key) + " is " + inQuotes(kind) +
                    ", and only OpenCV's standard and fisheye models are known");
    }
    if (key != "distortion" && key != "distortion_model" &&
        (key == "D" || key == "d" || key == "k1" || lowerCase(key).starts_with("dist")))
      throw Error("it has the key " + inQuotes(key) +
                  "; give the distortion as \"distortion\": [k1, k2, p1, p2]");
  }
  if (!camera.contains("distortion")) return;
  if (camera["distortion"].is_object()) {
    for (const auto& [key, value] : camera["distortion"].items()) {
      const auto* known = std::ranges::find(kCoefficientNames, key);
      if (known == kCoefficientNames.end() || !value.is_number())
        throw Error("distortion takes the numbers k1 to k6, p1 and p2, and not " + inQuotes(key));
      lens.*kDistortionCoefficients.at(known - kCoefficientNames.begin()) = value.get<double>();
    }
    if (lens.fisheye && (lens.p1 != 0 || lens.p2 != 0 || lens.k5 != 0 || lens.k6 != 0))
      throw Error("a fisheye's distortion is the four numbers k1 to k4");
    return;
  }
  setDistortion(lens, numbersOf(camera, "distortion", 0));
}

void readCameraInfo(const Json& json, const std::string& path, Optics& optics) {
  if (json.contains("intrinsics") || json.contains("distortion"))
    throw Error("it has camera_info, and intrinsics or distortion as well; give one or the other");
  const CameraModel model = openIntrinsics(fs::path(path).parent_path() / textIn(json, "camera_info"),
                                           json.value("rectified", Json()) == true);
  optics = {model.width, model.height, model.lens, poseIn(json, "camera_to_lidar")};
}

void readCamera(const Json& json, const std::string& path, Camera& camera) {
  if (const std::string name = textIn(json, "name"); !name.empty()) camera.name = name;
  camera.imagePath = pathIn(json, "image", path);
  Optics& optics = camera.optics;
  if (json.contains("camera_info")) return readCameraInfo(json, path, optics);
  if (json.contains("width") || json.contains("height"))
    std::tie(optics.width, optics.height) = std::pair(sizeIn(json, "width"), sizeIn(json, "height"));
  const std::vector<double> matrix = numbersOf(json, "intrinsics", 3);
  if (matrix.size() != 9) throw Error("intrinsics must be a 3 x 3 matrix");
  optics.lens = lensOf(matrix, "intrinsics");
  readDistortion(json, optics.lens);
  optics.toLidar = poseIn(json, "camera_to_lidar");
}

Json toJson(const Pose& p) {
  const Vec3d t = p.translation;
  return {{p.x.x, p.x.y, p.x.z, t.x}, {p.y.x, p.y.y, p.y.z, t.y}, {p.z.x, p.z.y, p.z.z, t.z}, {0, 0, 0, 1}};
}

}  // namespace

Rig parseRigJson(std::string_view text, const std::string& path) {
  std::vector<std::string> warnings;
  Json json = parseUsersJson(text, &warnings);
  if (!json.contains("cameras") || !json["cameras"].is_array()) throw Error("it has no list of cameras");
  if (json["cameras"].size() > kMostCameras) throw Error(fmt::format("it has over {} cameras", kMostCameras));
  Rig rig{.name = path, .source = std::string(text), .warnings = warnings};
  rig.trusted = json.value("trusted", Json()) == true;
  for (const Json& entry : json["cameras"]) {
    Camera& camera = rig.cameras.emplace_back(Camera{std::to_string(rig.cameras.size() + 1), {}});
    if (const std::string failure = refusalOf([&] { readCamera(entry, path, camera); }); !failure.empty())
      throw Error("camera " + camera.name + ": " + failure);
  }
  if (json.contains("lidar")) {
    rig.sweepPath = pathIn(json["lidar"], "file", path);
    if (rig.sweepPath.empty() && !json["lidar"].is_null() &&
        json["lidar"].size() > json["lidar"].count("lidar_to_ego") + json["lidar"].count("file"))
      rig.warnings.emplace_back(R"(The rig has no sweep, since that is named as "lidar": {"file": "..."}.)");
    if (json["lidar"].contains("lidar_to_ego")) rig.lidarToEgo = poseIn(json["lidar"], "lidar_to_ego");
  }
  if (json.contains("labels_to_lidar")) {
    rig.labelsToLidar = poseIn(json, "labels_to_lidar");
  }
  return rig;
}

void saveRig(const Rig& rig, const std::string& path) {
  const auto relative = [folder = fs::absolute(path).parent_path()](const std::string& file) {
    return isSampleName(file) ? file : fs::proximate(file, folder).string();
  };
  // Where the rig named a folder of frames, it goes on doing so.
  const auto named = [&](const Json& owner, const char* key, const std::string& frame) {
    const std::string stated = pathIn(owner, key, rig.name);
    return isFolder(stated) ? stated : frame;
  };
  Json json = rig.source.empty() ? Json{{"cameras", Json::array()}} : parseUsersJson(rig.source);
  if (rig.trusted) json["trusted"] = true;
  if (!rig.sweepPath.empty()) json["lidar"]["file"] = relative(named(json["lidar"], "file", rig.sweepPath));
  if (rig.lidarToEgo) json["lidar"]["lidar_to_ego"] = toJson(*rig.lidarToEgo);
  if (rig.labelsToLidar) json["labels_to_lidar"] = toJson(*rig.labelsToLidar);
  for (std::size_t i = 0; i < rig.cameras.size(); ++i) {
    const Camera& camera = rig.cameras[i];
    const Lens& lens = camera.optics.lens;
    Json& entry = json["cameras"][i];
    entry["name"] = camera.name;
    entry.erase("camera_info");
    entry.erase("rectified");
    if (!camera.imagePath.empty()) entry["image"] = relative(named(entry, "image", camera.imagePath));
    entry["width"] = camera.optics.width;
    entry["height"] = camera.optics.height;
    entry["intrinsics"] = {{lens.fx, lens.skew, lens.cx}, {0, lens.fy, lens.cy}, {0, 0, 1}};
    if (lens.distorts())
      entry["distortion"] = {lens.k1, lens.k2, lens.p1, lens.p2, lens.k3, lens.k4, lens.k5, lens.k6};
    if (lens.fisheye)
      entry.update(
          {{"distortion_model", "equidistant"}, {"distortion", {lens.k1, lens.k2, lens.k3, lens.k4}}});
    entry["camera_to_lidar"] = toJson(camera.optics.toLidar);
  }
  AtomicFile file(path);
  file.write(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
}

}  // namespace voxelscope
