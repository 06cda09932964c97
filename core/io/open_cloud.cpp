#include "core/io/open_cloud.hpp"

#include "core/cloud/damage.hpp"
#include "core/cloud/utm.hpp"
#include "core/io/las/las_header.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/pdal_reader.hpp"
#include "core/io/text/table_reader.hpp"
#include "core/samples/samples.hpp"

namespace voxelscope {
namespace {

RawCloud readAs(CloudFormat format, const std::string& path, std::string_view bytes,
                const ReadOptions& options) {
  switch (format) {
    case CloudFormat::Pcd: return readPcd(bytes, options);
    case CloudFormat::Ply: return readPly(bytes, options);
    case CloudFormat::Las:
      return LasHeader(bytes).compressed ? readLaz(path, bytes, options) : readLas(bytes, options);
    case CloudFormat::E57: return readE57(path, bytes, options);
    case CloudFormat::Npy: return readNpyCloud(bytes, options);
    case CloudFormat::NuScenes: return readNuScenesSweep(bytes, options);
    case CloudFormat::Kitti: return readKittiSweep(bytes, options);
    default: return readTextTable(bytes, textKindOf(format), options);
  }
}

RawCloud readFile(const std::string& path, const ReadOptions& options) {
  const MappedFile file(path);
  const CloudFormat format = formatOf(path, file.bytes());
  RawCloud cloud = file.read([&](std::string_view bytes) { return readAs(format, path, bytes, options); });
  if (describesItself(format) && options.import != ImportChoices{.fromDegrees = options.import.fromDegrees})
    cloud.warnings.emplace_back("its header says how to read it, so the layout that was given is not used");
  std::ranges::move(signsOfDamage(cloud), std::back_inserter(cloud.warnings));
  CloudSource& source = cloud.sources.front();
  if (!source.unit.empty()) source.format += "; in " + source.unit;
  if (source.unit == "degrees" && cloud.size() > 0 && !options.import.fromDegrees)
    cloud.warnings.emplace_back(
        "x and y are in degrees, so lengths and normals mean nothing until they are projected to metres "
        "(--from-degrees)");
  return cloud;
}

RawCloud readInput(const std::string& input, const ReadOptions& options) {
  options.task.report("Reading", 0);
  try {
    RawCloud cloud =
        isSampleName(input) ? makeSample(parseSampleName(input), options.task) : readFile(input, options);
    cloud.sources.front().name = input;
    cloud.sources.front().import = options.import;
    for (std::string& warning : cloud.warnings) warning.insert(0, input + ": ").append(".");
    return cloud;
  } catch (const Cancelled&) {
    throw;
  } catch (const AmbiguousInput& doubt) {
    throw AmbiguousInput(input + ": " + doubt.cause(), doubt.remedy());
  } catch (const std::exception& failure) {
    throw Error(input + ": " + explain(failure));
  }
}

}  // namespace

CloudPtr openCloud(const std::vector<std::string>& inputs, const ReadOptions& options) {
  std::vector<RawCloud> parts;
  parts.reserve(inputs.size());
  for (const std::string& input : inputs) parts.push_back(readInput(input, options));
  RawCloud merged = mergeClouds(std::move(parts));
  if (options.import.fromDegrees) {
    if (const std::string failure = refusalOf([&] { projectToUtm(merged); }); !failure.empty())
      throw Error(inputs.at(0) + ": " + failure);
  }
  return std::make_shared<const Cloud>(localise(std::move(merged), options.memory));
}

}  // namespace voxelscope
