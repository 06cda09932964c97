#include "core/io/pdal_reader.hpp"

#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/las/las_header.hpp"
#include "core/io/las/las_reader.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/point_table.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBytesPerPoint = 48;
/// Some damage leaves PDAL waiting for ever.
constexpr std::chrono::seconds kLongestIdle(15);

/// `verb` says what is being done with LAZ.
void translate(const std::string& from, const std::string& to, const char* verb, const Task& task) {
  // With its own scales and offsets, every integer stays as it is.
  const std::optional<ProgramEnd> end =
      runToEnd({"pdal", "translate", from, to, "--readers.las.use_eb_vlr=true", "--writers.las.forward=all",
                "--writers.las.extra_dims=all"},
               task, {kLongestIdle});
  constexpr const char* kInstall = "conda install -c conda-forge libpdal-core";
  if (!end)
    throw Error(fmt::format(
        "LAZ is {} through the program pdal, which is not on the PATH. Install it with: {}", verb, kInstall));
  if (end->succeeded) return;
  const std::string said = onOneLine(trimmed(end->output).substr(0, 300));
  if (said.find("determine reader") != std::string::npos || said.find("plugin") != std::string::npos)
    throw Error(fmt::format("this pdal has no reader for it. Install one with: {}", kInstall));
  throw Error(fmt::format("it may be damaged, or {} may be full, since PDAL failed on it: {}",
                          fs::temp_directory_path().string(), said.empty() ? "no reason was given" : said));
}

/// PDAL's copy has the points and describes their extra bytes. All else is the file's own.
void restoreOwnParts(LasParts& copy, std::string_view file) {
  LasParts own(file);
  own.header.replace(104, 3, copy.header, 104, 3);
  own.descriptors = std::move(copy.descriptors);
  own.points = std::move(copy.points);
  copy = std::move(own);
}

RawCloud decompress(const std::string& path, const LasHeader& header, const ReadOptions& options) {
  options.task.report("Converting with PDAL", 0);
  const TemporaryFolder folder;
  // PDAL gives meaning to *, # and more in a name, so it gets a plain one.
  fs::create_symlink(fs::absolute(path), folder / "in.laz");
  translate(folder / "in.laz", folder / "out.las", "read", options.task);
  const MappedFile copy(folder / "out.las");
  LasHeader ofCopy(copy.bytes());
  if (ofCopy.points != header.points)
    throw Error(fmt::format("it promises {}, and PDAL found {}", formatCount(header.points, "point"),
                            formatCount(ofCopy.points)));
  // PDAL rewrites the coordinate system. It also decompresses damaged bytes without complaint, and gives its
  // copy new bounds.
  ofCopy.system = header.system;
  ofCopy.bounds = header.bounds;
  RawCloud cloud = readLasPoints(ofCopy, options);
  if (options.table != nullptr && options.table->las) restoreOwnParts(*options.table->las, header.file);
  return cloud;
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

void compressLas(const std::string& from, const std::string& to, const Task& task) {
  translate(from, to, "written", task);
}

RawCloud readLaz(const std::string& path, std::string_view bytes, const ReadOptions& options) {
  checkLaz(bytes);
  const LasHeader header(bytes);
  RawCloud cloud = decompress(path, header, options);
  cloud.sources[0].format = header.description() + ", through PDAL";
  // PDAL writes the near infrared a second time, as extra bytes.
  if (std::ranges::count(header.extraFields, "Infrared", &LasField::name) == 0)
    std::erase_if(cloud.fields, [](const Field& field) { return field.name == "Infrared"; });
  return cloud;
}

}  // namespace voxelscope
