#include "core/cloud/working_frame.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/cloud/point_normals.hpp"
#include "core/cloud/proj.hpp"
#include "core/geometry/subset.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

using Kind = StatedCoordinates::Kind;

/// On each axis, the value that this share of the finite points lie under. It looks at `most` points.
Vec3d quantile(const RawCloud& cloud, double share, std::size_t most = SIZE_MAX) {
  const Subset subset(cloud.size(), most);
  Vec3d found{};
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (std::size_t i = 0; i < subset.size(); ++i) {
      if (const Vec3d position = cloud.position(subset[i]); isFinite(position))
        values.push_back(position[axis]);
    }
    if (values.empty()) break;
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    found[axis] = *place;
  }
  return found;
}

bool needsProjecting(const StatedCoordinates& stated) {
  return stated.kind == Kind::Degrees || stated.kind == Kind::StretchedMap;
}

bool statesAnything(const RawCloud& part) {
  return part.stated.kind != Kind::Plane || part.stated.planeMetres > 0 || part.stated.heightMetres > 0;
}

std::string unitName(double metres) {
  const auto unit = unitOfLength(metres);
  return unit ? std::string(infoOf(unit).plural) : "units of " + formatNumber(metres, 7) + " m";
}

/// What all parts are brought into.
struct Target {
  std::string system;
  /// How a message names the target.
  std::string name;
  LengthUnit unit;
  /// Metres in one unit of that system, which is `unit` unless that is none of ours.
  double systemMetres;
};

Target utmZoneOf(const RawCloud& cloud) {
  std::array middle{quantile(cloud, 0.5)};
  if (cloud.stated.kind != Kind::Degrees) reproject(middle, cloud.stated.system, kWgs84Degrees);
  const auto [longitude, latitude, height] = middle[0];
  if (!(std::abs(longitude) <= 360 && std::abs(latitude) <= 90)) {
    throw Error(fmt::format("x and y lie around {} and {}, so they are not longitude and latitude{}",
                            formatNumber(longitude, 6), formatNumber(latitude, 6),
                            std::abs(longitude) <= 90 && std::abs(latitude) <= 360
                                ? "; if the latitude comes first, give --columns y,x,z"
                                : ""));
  }
  const int zone = static_cast<int>(std::fmod(longitude + 540, 360) / 6) + 1;
  const bool north = latitude >= 0;
  return {fmt::format("EPSG:{}", (north ? 32600 : 32700) + zone),
          fmt::format("UTM zone {}{}", zone, north ? 'N' : 'S'), LengthUnit::Metre, 1};
}

Target targetOf(const RawCloud& leader) {
  const StatedCoordinates& stated = leader.stated;
  if (needsProjecting(stated)) return utmZoneOf(leader);
  const double metres = stated.planeMetres > 0 ? stated.planeMetres : stated.heightMetres;
  return {stated.system, "the system of " + leader.sources[0].name,
          unitOfLength(metres).value_or(LengthUnit::Metre), metres > 0 ? metres : 1};
}

/// How far the projection turns the file's y axis at the middle of the cloud.
double turnOf(const RawCloud& cloud, const Coordinates& coordinates) {
  const Vec3d middle = quantile(cloud, 0.5);
  std::array ends{middle, middle + Vec3d{0, cloud.stated.kind == Kind::Degrees ? 1e-5 : 1, 0}};
  reproject(ends, coordinates.fileSystem, coordinates.workingSystem);
  const Vec3d north = ends[1] - ends[0];
  return isFinite(north) ? std::atan2(-north.x, north.y) : 0;
}

/// A unit of ours has one exact length, however many digits the file gave it.
double exactly(double metres) {
  const auto unit = unitOfLength(metres);
  return unit ? infoOf(unit).metres : metres;
}

Coordinates wayTo(const Target& target, const RawCloud& part) {
  const StatedCoordinates& stated = part.stated;
  Coordinates way{.unit = target.unit, .earthCentred = stated.kind == Kind::EarthCentred};
  if (!statesAnything(part)) return way;

  double plane = exactly(stated.planeMetres > 0 ? stated.planeMetres : stated.heightMetres);
  if (stated.kind == Kind::Degrees || plane == 0) plane = 1;
  const double height = stated.heightMetres > 0 ? exactly(stated.heightMetres) : plane;
  const double wanted = infoOf(target.unit).metres;
  const std::string_view unit = infoOf(target.unit).plural;

  std::vector<std::string> changes;
  if (needsProjecting(stated) && target.system.empty())
    throw Error("its x and y must be projected, and the first file does not say to which system");
  if (!stated.system.empty() && !target.system.empty() && !sameSystem(stated.system, target.system)) {
    if (way.earthCentred) throw Error("it is earth-centred, and the first file is in another system");
    way.fileSystem = stated.system;
    way.workingSystem = target.system;
    way.turn = turnOf(part, way);
    plane = exactly(target.systemMetres);
    changes.push_back(fmt::format("x and y projected from {} to {}",
                                  stated.kind == Kind::Degrees ? "degrees" : "its own map", target.name));
  } else if (plane != wanted) {
    changes.push_back(fmt::format("x and y converted from {} to {}", unitName(plane), unit));
  }
  if (height != wanted) changes.push_back(fmt::format("z converted from {} to {}", unitName(height), unit));
  way.scale = Vec3d{plane, plane, height} / wanted;
  way.change = joined(changes, ", and ");
  return way;
}

Buffer<Vec3d>& widenedPositions(RawCloud& cloud) {
  if (const auto* narrow = std::get_if<Buffer<Vec3f>>(&cloud.positions)) {
    Buffer<Vec3d> wide(narrow->size());
    std::ranges::transform(*narrow, wide.begin(), [](Vec3f point) { return point.as<double>(); });
    cloud.positions = std::move(wide);
  }
  return std::get<Buffer<Vec3d>>(cloud.positions);
}

/// A viewpoint of zero stands for none, and stays so.
void convertSensors(RawCloud& cloud, const Coordinates& coordinates) {
  const auto convert = [&](Vec3d& sensor) {
    if (sensor == Vec3d{}) return;
    coordinates.fromFile({&sensor, 1});
    if (!isFinite(sensor)) sensor = {};
  };
  convert(cloud.viewpoint);
  for (Scan& scan : cloud.scans) convert(scan.sensor);
}

void convertPart(RawCloud& part, const Coordinates& way) {
  const auto warn = [&](const std::string& phrase) {
    part.warnings.push_back(part.sources[0].name + ": " + phrase + ".");
  };
  if (part.stated.kind == Kind::Degrees && std::holds_alternative<Buffer<Vec3f>>(part.positions))
    warn("it holds degrees as float32, which rounds them by up to a metre");
  Buffer<Vec3d>& positions = widenedPositions(part);
  const auto finite = std::ranges::count_if(positions, isFinite<double>);
  convertFromFile(part, way);
  if (const auto lost = finite - std::ranges::count_if(positions, isFinite<double>); lost > 0)
    warn("beyond the reach of the projection, and so counted as not finite: " + formatCount(lost, "point"));
}

}  // namespace

void convertFromFile(RawCloud& cloud, const Coordinates& coordinates) {
  cloud.coordinates = coordinates;
  if (!coordinates.converts()) return;
  Buffer<Vec3d>& positions = widenedPositions(cloud);
  cloud.coordinates.fileBounds = {};
  for (const Vec3d& position : positions) {
    if (isFinite(position)) cloud.coordinates.fileBounds.add(position);
  }
  coordinates.fromFile(positions);
  convertSensors(cloud, coordinates);
  if (coordinates.turn != 0)
    turnNormals(cloud, [&](Vec3d normal) { return coordinates.normalFromFile(normal); });
  cloud.declaresDoubles = cloud.declaresDoubles || coordinates.projects();
}

void bringIntoOneFrame(std::span<RawCloud> parts) {
  const auto leader = std::ranges::find_if(parts, statesAnything);
  if (leader == parts.end()) return;
  const auto naming = [](const RawCloud& part, const std::function<void()>& work) {
    if (const std::string failure = refusalOf(work); !failure.empty())
      throw Error(part.sources[0].name + ": " + failure);
  };

  std::optional<Target> target;
  naming(*leader, [&] { target = targetOf(*leader); });
  const bool earthCentred = leader->stated.kind == Kind::EarthCentred;
  for (RawCloud& part : parts) {
    naming(part, [&] {
      if (earthCentred && !part.stated.system.empty() && part.stated.kind != Kind::EarthCentred)
        throw Error("it is not earth-centred, and the first file is");
      part.coordinates = wayTo(*target, part);
      if (part.coordinates.converts()) convertPart(part, part.coordinates);
    });
    if (part.coordinates.converts()) part.sources[0].format += "; " + part.coordinates.change;
  }

  // The whole is saved as the leader has it.
  Coordinates whole = leader->coordinates;
  for (const RawCloud& part : parts) {
    const Coordinates& own = part.coordinates;
    if (own.fileSystem == whole.fileSystem && own.scale == whole.scale && !own.fileBounds.empty())
      whole.fileBounds.add(own.fileBounds);
  }
  for (RawCloud& part : parts) part.coordinates = whole;
}

void convertToMetres(RawCloud& cloud) {
  const LengthUnitInfo& unit = infoOf(cloud.coordinates.unit);
  if (unit.metres == 1) return;
  Coordinates whole = cloud.coordinates;
  convertFromFile(cloud, {.scale = Vec3d{1, 1, 1} * unit.metres});
  if (!whole.converts()) whole.fileBounds = cloud.coordinates.fileBounds;
  whole.unit = LengthUnit::Metre;
  whole.scale = whole.scale * unit.metres;
  cloud.coordinates = whole;
  cloud.sources[0].format += "; converted to metres";
}

bool looksLikeDegrees(const RawCloud& cloud) {
  constexpr std::size_t kSampled = 2000;
  const Box<double> bulk{quantile(cloud, 0.01, kSampled), quantile(cloud, 0.99, kSampled)};
  const Vec3d centre = bulk.centre();
  const Vec3d size = bulk.size();
  const double width = std::max(size.x, size.y);
  return std::max(std::abs(centre.x), std::abs(centre.y)) <= 180 && std::min(size.x, size.y) > 0 &&
         width < 1 && std::hypot(centre.x, centre.y) > 100 * width && size.z > 100 * width;
}

}  // namespace voxelscope
