#include "core/io/read_input.hpp"

#include "core/cloud/damage.hpp"
#include "core/cloud/missing_returns.hpp"
#include "core/cloud/proj.hpp"
#include "core/cloud/working_frame.hpp"
#include "core/io/cloud_format.hpp"
#include "core/io/format_table.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/point_table.hpp"
#include "core/io/record_table.hpp"
#include "core/io/recording/topics.hpp"
#include "core/samples/samples.hpp"

namespace voxelscope {
namespace {

/// The user's word outranks the file's.
void settleWhatIsStated(RawCloud& cloud, const ImportChoices& given) {
  using Kind = StatedCoordinates::Kind;
  StatedCoordinates& stated = cloud.stated;
  if (!given.unit.empty()) {
    const bool earthCentred = stated.kind == Kind::EarthCentred;
    stated = StatedCoordinates::in(parseLengthUnit(given.unit));
    if (earthCentred) stated.kind = Kind::EarthCentred;
  }
  const bool unlabelled =
      !given.fromDegrees && stated.kind == Kind::Plane && stated.planeMetres == 0 && looksLikeDegrees(cloud);
  if (unlabelled)
    cloud.warnings.emplace_back(
        "its x and y look like degrees, and were taken for longitude and latitude. If the latitude comes "
        "first, give --columns y,x,z; if they are lengths, give --unit");
  if ((given.fromDegrees || unlabelled) && stated.kind != Kind::Degrees)
    stated = {Kind::Degrees, kWgs84Degrees, 0, stated.heightMetres};
  if (stated.kind == Kind::Degrees) cloud.up = UpAxis::PlusZ;

  CloudSource& source = cloud.sources.front();
  const auto unit = unitOfLength(stated.planeMetres);
  if (unit && unit != LengthUnit::Metre) source.unit = infoOf(unit).plural;
  if (stated.kind == Kind::Degrees) source.unit = "degrees";
  if (unit && unit != LengthUnit::Metre) source.format += "; in " + source.unit;
}

/// Rows may be in the input file's coordinates, as Voxelscope saves them, or already projected.
void takeAsResultOf(const Coordinates& input, RawCloud& rows) {
  const Box<double>& bounds = input.fileBounds;
  std::size_t first = 0;
  while (first < rows.size() && !isFinite(rows.position(first))) ++first;
  if (input.projects() && first < rows.size()) {
    const Vec3d away = rows.position(first) - bounds.centre();
    if (std::hypot(away.x, away.y) > 2 * std::hypot(bounds.size().x, bounds.size().y))
      return convertFromFile(rows, {.unit = input.unit});
  }
  convertFromFile(rows, input);
}

/// A flag that the format has no use for may be meant for another file.
void warnOfUnusedChoices(RawCloud& cloud, ImportPreview::Kind layout, const ImportChoices& given) {
  using Kind = ImportPreview::Kind;
  const bool givesLayout = !given.columns.empty() || given.separator != 0 || given.decimal != 0 ||
                           given.skip > 0 || !given.type.empty();
  if (givesLayout && !ImportPreview::hasColumns(layout) && layout != Kind::Archive)
    cloud.warnings.emplace_back("its header says how to read it, so the layout that was given is not used");
  if (!given.topic.empty() && layout != Kind::Recording && layout != Kind::Archive)
    cloud.warnings.emplace_back("it is no recording and no .npz, so --topic or --array is not used");
  if ((!given.intrinsics.empty() || given.depthScale > 0) && layout != Kind::Depth &&
      layout != Kind::Recording)
    cloud.warnings.emplace_back("it is no depth image, so --intrinsics or --depth-scale is not used");
  if (given.surfacePoints > 0 && cloud.sources.front().faces == 0)
    cloud.warnings.emplace_back("it is no mesh, so --surface-points is not used");
}

RawCloud readFile(const std::string& path, const ReadOptions& options) {
  RawCloud cloud;
  const CloudFormat* format = nullptr;
  if (isRecording(path)) {
    cloud = readRecordedCloud(*openRecording(path, options.task), options);
  } else {
    const MappedFile file(path);
    format = &formatOf(path, file.bytes());
    if (!format->read) throw Error("it changed while it was being read");
    cloud = file.read([&](std::string_view bytes) { return format->read(path, bytes, options); });
  }
  if (options.table != nullptr && options.table->columns.empty()) *options.table = tableOf(cloud);
  warnOfUnusedChoices(cloud, format != nullptr ? format->layout : ImportPreview::Kind::Recording,
                      options.import);
  std::ranges::move(signsOfDamage(cloud), std::back_inserter(cloud.warnings));
  if (format == nullptr || !format->findsMissingReturns) leaveOutMissingReturns(cloud);
  // A result file is in the coordinates of the input that it was made from.
  if (options.coordinates == nullptr) settleWhatIsStated(cloud, options.import);
  return cloud;
}

RawCloud named(RawCloud cloud, const std::string& input, const ReadOptions& options) {
  cloud.sources.front().name = input;
  cloud.sources.front().import = options.import;
  for (std::string& warning : cloud.warnings) warning.insert(0, input + ": ").append(".");
  return cloud;
}

bool shareCoordinates(const std::vector<RawCloud>& parts) {
  const auto stated = [](const RawCloud& part) {
    return std::tie(part.stated.kind, part.stated.system, part.stated.planeMetres, part.stated.heightMetres);
  };
  return std::ranges::all_of(parts,
                             [&](const RawCloud& part) { return stated(part) == stated(parts.front()); });
}

/// Where the files' own positions are not those that results are saved in.
void takePositionsFrom(const RawCloud& merged, PointTable& table, bool keepsSystem) {
  Buffer<Vec3d> positions(merged.size());
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = merged.position(i);
  merged.coordinates.toFile(positions);
  table.setPositions(positions);
  if (!keepsSystem) table.las.reset();
  if (table.las) table.las->points.clear();
}

}  // namespace

void namingInput(const std::string& input, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const AmbiguousInput& doubt) {
    throw AmbiguousInput(input + ": " + doubt.cause(), doubt.remedy());
  } catch (const std::exception& failure) {
    throw Error(input + ": " + explain(failure));
  }
}

RawCloud readInput(const std::string& input, const ReadOptions& options) {
  options.task.report("Reading", 0);
  RawCloud cloud;
  namingInput(CloudSource{.name = input, .format = {}, .import = options.import}.frameName(), [&] {
    cloud = isSampleName(input) ? makeSample(parseSampleName(input), options.task) : readFile(input, options);
    if (options.table != nullptr && isSampleName(input)) *options.table = tableOf(cloud);
  });
  return named(std::move(cloud), input, options);
}

CloudPtr cloudOfTable(const std::string& name, const RecordTable& table, const ReadOptions& options) {
  std::vector<RawCloud> parts(1);
  namingInput(name, [&] {
    parts[0] = table.read(options);
    if (options.coordinates != nullptr) return;
    leaveOutMissingReturns(parts[0]);
    settleWhatIsStated(parts[0], options.import);
  });
  parts[0] = named(std::move(parts[0]), name, options);
  return joinParts(std::move(parts), options);
}

CloudPtr joinParts(std::vector<RawCloud> parts, const ReadOptions& options) {
  const bool alike = shareCoordinates(parts);
  if (options.coordinates == nullptr) bringIntoOneFrame(parts);
  RawCloud merged = mergeClouds(std::move(parts));
  if (options.coordinates != nullptr) takeAsResultOf(*options.coordinates, merged);
  const bool staysProjected = options.import.fromDegrees && merged.coordinates.projects();
  if (staysProjected) {
    merged.warnings.push_back(merged.sources.at(0).name + ": " + merged.coordinates.change +
                              ", in which all is shown and saved.");
    merged.coordinates = {.unit = merged.coordinates.unit};
  }
  if (options.table != nullptr && (staysProjected || !alike))
    takePositionsFrom(merged, *options.table, !staysProjected);
  if (options.inMetres) convertToMetres(merged);
  return std::make_shared<const Cloud>(localise(std::move(merged), options.memory));
}

}  // namespace voxelscope
