#include "core/io/pdal_reader.hpp"

#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/las/las_header.hpp"
#include "core/io/mapped_file.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerPoint = 48;
/// Some damage leaves PDAL waiting for ever.
constexpr std::chrono::seconds kLongestIdle(15);

struct Conversion {
  std::string input;
  std::string output;
  std::vector<std::string> flags;
  RawCloud (*read)(std::string_view, const ReadOptions&);
};

RawCloud convert(const std::string& path, std::size_t points, const Conversion& how,
                 const ReadOptions& options) {
  options.task.report("Converting with PDAL", 0);
  const TemporaryFolder folder;
  // PDAL gives meaning to *, # and more in a name, so it gets a plain one.
  fs::create_symlink(fs::absolute(path), folder / how.input);
  std::vector<std::string> command{"pdal", "translate", folder / how.input, folder / how.output};
  command.insert(command.end(), how.flags.begin(), how.flags.end());
  const std::optional<ProgramEnd> end = runToEnd(command, options.task, kLongestIdle);
  constexpr const char* kInstall = "conda install -c conda-forge libpdal-core libpdal-e57";
  if (!end)
    throw Error(fmt::format(
        "LAZ and E57 are read through the program pdal, which is not on the PATH. Install it with: {}",
        kInstall));
  if (!end->succeeded) {
    const std::string said = printable(trimmed(end->output).substr(0, 300));
    if (said.find("determine reader") != std::string::npos || said.find("plugin") != std::string::npos)
      throw Error(fmt::format("this pdal has no reader for it. Install one with: {}", kInstall));
    throw Error(fmt::format("it may be damaged, or {} may be full, since PDAL failed on it: {}",
                            fs::temp_directory_path().string(), said.empty() ? "no reason was given" : said));
  }
  RawCloud cloud = how.read(MappedFile(folder / how.output).bytes(), options);
  if (cloud.size() != points)
    throw Error(fmt::format("it promises {}, and PDAL found {}", formatCount(points, "point"),
                            formatCount(cloud.size())));
  return cloud;
}

/// Without the checksum that ends each page.
std::string e57Text(std::string_view bytes, std::size_t start, std::size_t size) {
  constexpr std::size_t kPage = 1024;
  constexpr std::size_t kPayload = 1020;
  std::string text;
  for (; text.size() < size && start < bytes.size(); start = (start / kPage + 1) * kPage)
    text += bytes.substr(start, kPayload - std::min(kPayload, start % kPage));
  if (text.size() < size) throw Error("the file is truncated: its index is missing");
  return text.substr(0, size);
}

/// PDAL hangs on a table of chunks that is zeros, and stops early without a word at a count that is too low.
void requireChunks(std::string_view bytes, const LasHeader& header) {
  constexpr std::size_t kCompressorAt = 52;  // From the name of LASzip's record.
  constexpr std::size_t kChunkSizeAt = 64;
  const auto word = [bytes](std::size_t at) {
    return loadScalar<std::uint32_t>(&bytes[at], std::endian::little);
  };
  const std::string_view before =
      bytes.substr(0, static_cast<std::size_t>(header.data.data() - bytes.data()));
  const std::size_t record = before.find("laszip encoded");
  const auto table = loadScalar<std::int64_t>(header.data.data(), std::endian::little);
  if (record == std::string_view::npos || record + kChunkSizeAt + 4 > before.size() || table <= 0 ||
      before[record + kCompressorAt] < 2)
    return;
  const std::size_t chunks = word(static_cast<std::size_t>(table) + 4);
  const std::size_t size = word(record + kChunkSizeAt);
  if (chunks == 0) throw Error("the file is incomplete: its table of compressed chunks is empty");
  if (size > 0 && size < UINT32_MAX && chunks > header.points / size + 1)
    throw Error(fmt::format("it contradicts itself: it promises {}, and holds {} chunks of {}",
                            formatCount(header.points, "point"), chunks, formatCount(size)));
}

}  // namespace

std::size_t checkLaz(std::string_view bytes) {
  const LasHeader header(bytes);
  requireRoomForPoints(header.points, kBytesPerPoint);
  // The points start with the place of their table of chunks, which comes last. It is -1 if they were
  // streamed.
  if (header.points > 0 &&
      (header.data.size() < 8 ||
       loadScalar<std::int64_t>(header.data.data(), std::endian::little) > std::ssize(bytes) - 8))
    throw Error("the file is truncated: it ends within its " +
                formatCount(header.points, "compressed point"));
  if (header.points > 0) requireChunks(bytes, header);
  return header.points;
}

std::size_t checkE57(std::string_view bytes) {
  if (!bytes.starts_with("ASTM-E57") || bytes.size() < 48)
    throw Error("it does not start as an E57 file must");
  const auto field = [bytes](std::size_t offset) {
    return loadScalar<std::uint64_t>(&bytes[offset], std::endian::little);
  };
  if (field(16) > bytes.size())
    throw Error(fmt::format("the file is truncated: it holds {} of {}", formatCount(bytes.size()),
                            formatCount(field(16), "byte")));
  const std::string index = e57Text(bytes, field(24), field(32));
  std::size_t points = 0;
  for (std::size_t at = 0; (at = index.find("<points ", at)) != std::string::npos;) {
    const std::size_t end = index.find("</points>", at);
    std::string_view scan = std::string_view(index).substr(at, end - at);
    at = end;
    if (scan.find("<cartesianX") == std::string_view::npos)
      throw Error(
          "a scan in it has spherical coordinates alone, which PDAL does not read; export it with Cartesian "
          "ones");
    constexpr std::string_view kCount = "recordCount=\"";
    if (scan.find(kCount) == std::string_view::npos) throw Error("a scan in it has no count of points");
    scan.remove_prefix(scan.find(kCount) + kCount.size());
    const std::size_t count = parseCount(scan.substr(0, scan.find('"'))).value_or(0);
    requireRoomForPoints(count, kBytesPerPoint);
    requireRoomForPoints(points += count, kBytesPerPoint);
  }
  if (points == 0) throw Error("it holds no scan with any points");
  return points;
}

RawCloud readLaz(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  // With its own scales and offsets, every integer stays as it is.
  RawCloud cloud = convert(
      path, checkLaz(bytes),
      {"in.laz", "out.las", {"--writers.las.forward=all", "--writers.las.extra_dims=all"}, readLas}, options);
  const LasHeader header(bytes);
  cloud.sources[0].format = header.description() + ", through PDAL";
  cloud.sources[0].unit = header.unit;
  // PDAL decompresses damaged bytes without complaint, and gives its copy new bounds.
  if (std::string outside = header.outsideBounds(std::get<Buffer<Vec3d>>(cloud.positions)); !outside.empty())
    cloud.warnings.push_back(std::move(outside));
  // PDAL writes the near infrared a second time, as extra bytes.
  if (std::ranges::count(header.extraFields, "Infrared", &LasField::name) == 0)
    std::erase_if(cloud.fields, [](const Field& field) { return field.name == "Infrared"; });
  return cloud;
}

RawCloud readE57(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  RawCloud cloud =
      convert(path, checkE57(bytes),
              {"in.e57", "out.ply", {"--writers.ply.storage_mode=little endian"}, readPly}, options);
  cloud.sources[0].format = "E57, through PDAL";
  // A ray with no return is stored as a point, and marked.
  if (const Field* invalid = cloud.field("omit")) {
    std::visit(
        [invalid](auto& positions) {
          for (std::size_t i = 0; i < positions.size(); ++i) {
            if ((*invalid)[i] != 0) positions[i] = {NAN, NAN, NAN};
          }
        },
        cloud.positions);
    std::erase_if(cloud.fields, [](const Field& field) { return field.name == "omit"; });
  }
  return cloud;
}

}  // namespace voxelscope
