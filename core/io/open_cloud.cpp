#include "core/io/open_cloud.hpp"

#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/samples/samples.hpp"

#include <array>

namespace voxelscope {
namespace {

struct Format {
  std::string_view extension;
  RawCloud (*read)(std::string_view, const ReadOptions&);
};

// ".pcd.bin" must come before ".bin".
constexpr std::array kFormats{
    Format{".pcd", readPcd},        Format{".ply", readPly}, Format{".pcd.bin", readNuScenesSweep},
    Format{".bin", readKittiSweep}, Format{".csv", readCsv}, Format{".xyzn", readXyzn}};

RawCloud readFile(const std::string& path, const ReadOptions& options) {
  const MappedFile file(path);
  const std::string_view bytes = file.bytes();
  // What a file says of itself counts for more than its name.
  if (bytes.starts_with("ply\n") || bytes.starts_with("ply\r")) return readPly(bytes, options);
  if (bytes.starts_with("# .PCD")) return readPcd(bytes, options);
  const std::string name = lowerCase(path);
  if (name.ends_with(".vxs")) throw Error("it is a study, which opens on its own in the window");
  for (const Format& format : kFormats) {
    if (name.ends_with(format.extension)) return format.read(bytes, options);
  }
  throw Error(
      "its format is not one that Voxelscope reads: PCD (.pcd), PLY (.ply), KITTI (.bin), nuScenes "
      "(.pcd.bin) or text (.csv, .xyzn)");
}

RawCloud readInput(const std::string& input, const ReadOptions& options) {
  options.task.report("Reading", 0);
  try {
    RawCloud cloud =
        isSampleName(input) ? makeSample(parseSampleName(input), options.task) : readFile(input, options);
    cloud.sources.front().name = input;
    for (std::string& warning : cloud.warnings) warning.insert(0, input + ": ").append(".");
    return cloud;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& failure) {
    throw Error(input + ": " + explain(failure));
  }
}

}  // namespace

CloudPtr openCloud(const std::vector<std::string>& inputs, const ReadOptions& options) {
  std::vector<RawCloud> parts;
  parts.reserve(inputs.size());
  for (const std::string& input : inputs) parts.push_back(readInput(input, options));
  return std::make_shared<const Cloud>(localise(mergeClouds(std::move(parts)), options.memory));
}

std::vector<std::string> cloudExtensions() {
  std::vector<std::string> extensions;
  extensions.reserve(kFormats.size());
  for (const Format& format : kFormats) extensions.emplace_back(format.extension);
  return extensions;
}

}  // namespace voxelscope
