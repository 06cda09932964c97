#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/cloud/missing_returns.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/io/cloud_builder.hpp"
#include "core/io/column_names.hpp"
#include "core/io/e57/e57_records.hpp"
#include "core/io/readers.hpp"

namespace voxelscope {
namespace {

using Triple = std::array<const E57Field*, 3>;

std::optional<Triple> tripleOf(const E57Records& records, const std::array<const char*, 3>& names) {
  const Triple fields{records.find(names[0]), records.find(names[1]), records.find(names[2])};
  return std::ranges::count(fields, nullptr) == 0 ? std::optional(fields) : std::nullopt;
}

/// A scan's points in its own frame.
class Positions {
public:
  explicit Positions(const E57Records& records) {
    auto fields = tripleOf(records, {"cartesianX", "cartesianY", "cartesianZ"});
    m_spherical = !fields;
    if (m_spherical) fields = tripleOf(records, {"sphericalRange", "sphericalAzimuth", "sphericalElevation"});
    if (!fields) throw Error("a scan in it has neither Cartesian nor spherical coordinates");
    m_fields = *fields;
    m_invalid = records.find(m_spherical ? "sphericalInvalidState" : "cartesianInvalidState");
  }

  Vec3d operator[](std::size_t point) const {
    if (m_invalid != nullptr && (*m_invalid)[point] != 0) return {NAN, NAN, NAN};
    const Vec3d stored{(*m_fields[0])[point], (*m_fields[1])[point], (*m_fields[2])[point]};
    if (!m_spherical) return stored;
    const auto [range, azimuth, elevation] = stored;
    return Vec3d{std::cos(elevation) * std::cos(azimuth), std::cos(elevation) * std::sin(azimuth),
                 std::sin(elevation)} *
           range;
  }

private:
  Triple m_fields{};
  const E57Field* m_invalid = nullptr;
  bool m_spherical = false;
};

/// A field besides the position, on its way into a column.
struct Extra {
  const E57Field* field;
  Column column;
  /// Marks the points that lack this value.
  const E57Field* invalid = nullptr;
  double zero = 0;
  double gain = 1;

  double operator[](std::size_t point) const {
    return invalid != nullptr && (*invalid)[point] != 0 ? NAN : ((*field)[point] - zero) * gain;
  }
};

/// The scan's limits say which values are black and white.
Extra colourChannel(const E57Field& field, const E57Records& records, pugi::xml_node scan) {
  const auto limit = [&](const char* end, double declared) {
    return e57Number(scan.child("colorLimits").child((field.name + end).c_str()), declared);
  };
  const double black = limit("Minimum", field.lowest);
  const double range = limit("Maximum", field.highest) - black;
  Extra extra{&field, {lowerCase(field.name.substr(5)), ScalarType::Float32}, records.find("isColorInvalid")};
  if (!(range > 0 && range < 1e6)) return extra;
  const bool deep = range > 255;
  extra.column.type = deep ? ScalarType::UInt16 : ScalarType::UInt8;
  extra.zero = black;
  extra.gain = (deep ? 65535 : 255) / range;
  return extra;
}

std::vector<Extra> extrasOf(const E57Records& records, pugi::xml_node scan) {
  std::vector<Extra> extras;
  for (const E57Field& field : records.fields) {
    const std::string& name = field.name;
    const bool mark = name.starts_with("is") && name.ends_with("Invalid");
    if (mark || name.starts_with("cartesian") || name.starts_with("spherical")) continue;
    if (name == "colorRed" || name == "colorGreen" || name == "colorBlue") {
      extras.push_back(colourChannel(field, records, scan));
      continue;
    }
    Extra& extra = extras.emplace_back(
        Extra{&field, {name, field.fitsFloat32() ? ScalarType::Float32 : ScalarType::Float64}});
    if (name == "normalX" || name == "normalY" || name == "normalZ")
      extra.column.name = "n" + lowerCase(name.substr(6));
    if (name == "intensity") extra.invalid = records.find("isIntensityInvalid");
    if (name == "timeStamp") extra.invalid = records.find("isTimeStampInvalid");
  }
  return extras;
}

std::vector<Column> columnsOf(const std::vector<Extra>& extras) {
  std::vector<std::string> names{"x", "y", "z"};
  for (const Extra& extra : extras) names.push_back(extra.column.name);
  makeDistinct(names);
  std::vector<Column> columns;
  for (std::size_t i = 0; i < names.size(); ++i)
    columns.push_back({names[i], i < 3 ? ScalarType::Float64 : extras[i - 3].column.type});
  return columns;
}

Vec3d vectorIn(pugi::xml_node element) {
  return {e57Number(element.child("x")), e57Number(element.child("y")), e57Number(element.child("z"))};
}

Rotation rotationIn(pugi::xml_node element) {
  const double w = e57Number(element.child("w"), 1);
  const Vec3d axis = vectorIn(element);
  const double size = std::hypot(w, length(axis));
  // Some writers leave all four empty for no rotation.
  return size == 0 ? Rotation() : Rotation{w / size, axis / size};
}

void applyPose(RawCloud& cloud, pugi::xml_node pose) {
  const Rotation rotation = rotationIn(pose.child("rotation"));
  const Vec3d translation = vectorIn(pose.child("translation"));
  if (!isFinite(translation.as<float>()) || !isFinite(rotation.axis) || !std::isfinite(rotation.w))
    throw Error("a scan's pose is not finite");
  auto& positions = std::get<Buffer<Vec3d>>(cloud.positions);
  parallelForItems(positions.size(),
                   [&](std::size_t i) { positions[i] = rotation(positions[i]) + translation; });
  if (rotation != Rotation()) turnNormals(cloud, rotation);
  cloud.viewpoint = translation;
  cloud.viewRotation = rotation;
}

RawCloud readScan(const E57Records& records, pugi::xml_node scan, const ReadOptions& options) {
  const Positions positions(records);
  const std::vector<Extra> extras = extrasOf(records, scan);
  CloudBuilder builder(columnsOf(extras), records.points, CloudBuilder::Encoding::Binary,
                       {.memory = options.memory, .task = {}});
  parallelForItems(records.points, [&](std::size_t point) {
    options.task.throwIfCancelled();
    const Vec3d position = positions[point];
    for (int axis = 0; axis < 3; ++axis) builder.set(axis, point, position[axis]);
    for (std::size_t i = 0; i < extras.size(); ++i) builder.set(3 + i, point, extras[i][point]);
  });
  RawCloud cloud = std::move(builder).finish({});
  leaveOutMissingReturns(cloud);
  applyPose(cloud, scan.child("pose"));

  // With no pose it is either in its scanner's frame, or an export of a cloud that never had one.
  SensorClue clue = SensorClue::None;
  if (records.find("rowIndex") != nullptr || records.find("sphericalRange") != nullptr)
    clue = SensorClue::Organized;
  if (!(cloud.viewpoint == Vec3d{}) || cloud.viewRotation != Rotation()) clue = SensorClue::Pose;
  cloud.scans = {{0, records.points, cloud.viewpoint, clue}};
  return cloud;
}

}  // namespace

RawCloud readE57(std::string_view bytes, const ReadOptions& options) {
  const E57Pages pages(bytes, options.task);
  std::string xml = pages.index();
  pugi::xml_document index;
  if (const auto parsed = index.load_buffer_inplace(xml.data(), xml.size()); !parsed)
    throw Error("its index is damaged: " + lowerCase(parsed.description()));

  const auto scans = index.child("e57Root").child("data3D").children("vectorChild");
  const auto count = static_cast<double>(std::distance(scans.begin(), scans.end()));
  std::vector<RawCloud> parts;
  std::size_t streamBytes = 0;
  for (const pugi::xml_node scan : scans) {
    options.task.report("Reading", static_cast<double>(parts.size()) / count);
    const E57Records records(pages, scan.child("points"), options.task);
    for (const E57Field& field : records.fields) streamBytes += field.stream.size();
    if (streamBytes > pages.size()) throw Error("it is damaged: its scans share their points");
    if (records.points > 0) parts.push_back(readScan(records, scan, options));
  }
  if (parts.empty()) throw Error("it holds no scan with any points");

  const std::string format = "E57, " + formatCount(parts.size(), "scan");
  RawCloud cloud = mergeClouds(std::move(parts));
  cloud.sources = {{.name = {}, .format = format, .points = cloud.size()}};
  cloud.stated = StatedCoordinates::in(LengthUnit::Metre);
  return cloud;
}

}  // namespace voxelscope
