#include "core/io/las/las_system.hpp"

#include "core/base/text.hpp"
#include "core/cloud/proj.hpp"
#include "core/io/scalar_type.hpp"

namespace voxelscope {
namespace {

using Kind = StatedCoordinates::Kind;

// These numbers come from the GeoTIFF standard.
enum Key : unsigned {
  kModel = 1024,
  kGeodeticSystem = 2048,
  kGeodeticLengthUnit = 2052,
  kProjectedSystem = 3072,
  kPlaneUnit = 3076,
  kPlaneUnitSize = 3077,
  kVerticalSystem = 4096,
  kHeightUnit = 4099,
};
enum Model : unsigned { kProjected = 1, kGeographic = 2, kGeocentric = 3 };
constexpr unsigned kUserDefined = 32767;

class GeoKeys {
public:
  explicit GeoKeys(const LasSystemRecords& records) : m_records(records) {}

  /// Returns 0 if the key is absent.
  unsigned operator[](Key key) const { return find(key).value_or(0); }

  StatedCoordinates system(Key key) const {
    const unsigned code = (*this)[key];
    if (code == 0 || code == kUserDefined) return {};
    return describeSystem("EPSG:" + std::to_string(code)).value_or(StatedCoordinates());
  }

  /// The length in metres of the unit under this key, or 0 if it is not given.
  double unit(Key key) const {
    const unsigned code = (*this)[key];
    if (code != kUserDefined) return code == 0 ? 0 : metresInUnit(code);
    const auto index = key == kPlaneUnit ? find(kPlaneUnitSize) : std::nullopt;
    if (!index || (*index + 1) * sizeof(double) > m_records.geoDoubles.size()) return 0;
    const auto size = loadScalar<double>(&m_records.geoDoubles[*index * sizeof(double)], std::endian::little);
    return std::isfinite(size) && size > 0 ? size : 0;
  }

private:
  std::optional<unsigned> find(Key key) const {
    const std::string_view keys = m_records.geoKeys;
    const auto word = [keys](std::size_t at) {
      return loadScalar<std::uint16_t>(&keys[at], std::endian::little);
    };
    for (std::size_t entry = 8; entry + 8 <= keys.size(); entry += 8) {
      if (word(entry) == key) return word(entry + 6);
    }
    return std::nullopt;
  }

  const LasSystemRecords& m_records;
};

StatedCoordinates statedInKeys(const GeoKeys& keys) {
  const unsigned model = keys[kModel];
  const bool projected = model == kProjected || (model != kGeographic && model != kGeocentric &&
                                                 (keys[kProjectedSystem] != 0 || keys[kPlaneUnit] != 0));
  StatedCoordinates stated = keys.system(projected ? kProjectedSystem : kGeodeticSystem);
  if (model == kGeocentric && stated.kind != Kind::EarthCentred)
    stated = {.kind = Kind::EarthCentred, .planeMetres = keys.unit(kGeodeticLengthUnit)};
  if (model == kGeographic && stated.kind != Kind::Degrees) stated = {Kind::Degrees, kWgs84Degrees};

  // A unit of its own outranks that of the system's code, which then no longer describes the numbers.
  if (const double plane = projected ? keys.unit(kPlaneUnit) : 0;
      plane > 0 && std::abs(stated.planeMetres / plane - 1) > 1e-9)
    stated = {.planeMetres = plane};

  double height = keys.unit(kHeightUnit);
  if (height == 0) height = keys.system(kVerticalSystem).heightMetres;
  if (height > 0 && stated.kind != Kind::EarthCentred) stated.heightMetres = height;
  return stated;
}

/// ArcGIS puts a vertical system inside the projected one, where PROJ passes it over. Returns its unit in
/// metres, or 0 if there is none.
double nestedHeightUnit(std::string_view wkt) {
  const std::size_t start = std::min(wkt.find("VERTCS["), wkt.find("VERT_CS["));
  int depth = 0;
  for (std::size_t end = start; end < wkt.size(); ++end) {
    depth += wkt[end] == '[' ? 1 : 0;
    if (wkt[end] != ']' || --depth > 0) continue;
    const std::string vertical(wkt.substr(start, end + 1 - start));
    const double metres = describeSystem(vertical).value_or(StatedCoordinates()).heightMetres;
    // Some writers give a foot the length of 1.
    return metres == 1 && lowerCase(vertical).find("foot") != std::string::npos ? 0 : metres;
  }
  return 0;
}

bool statesThePlane(const StatedCoordinates& stated) {
  return stated.kind != Kind::Plane || stated.planeMetres > 0;
}

}  // namespace

StatedCoordinates LasSystemRecords::stated(std::vector<std::string>& warnings) const {
  const std::string text(trimmed(wkt.substr(0, wkt.find('\0'))));
  const bool hasWkt = text.find('[') != std::string::npos;
  const auto described = hasWkt ? describeSystem(text) : std::nullopt;
  StatedCoordinates first = statedInKeys(GeoKeys(*this));
  StatedCoordinates second = described.value_or(StatedCoordinates());

  if (second.heightMetres == 0) second.heightMetres = nestedHeightUnit(text);
  if (statesThePlane(second) && (prefersWkt || !statesThePlane(first))) std::swap(first, second);

  if (first.heightMetres == 0) first.heightMetres = second.heightMetres;
  if (first.system.empty() && first.kind == second.kind && first.planeMetres == second.planeMetres)
    first.system = second.system;
  if (hasWkt && !described && !statesThePlane(first))
    warnings.push_back("PROJ cannot read its coordinate system, " + inQuotes(text) +
                       ", so x, y and z are taken to be lengths in one unit");
  return first;
}

}  // namespace voxelscope
