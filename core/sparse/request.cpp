#include "core/sparse/request.hpp"

#include "core/base/text.hpp"
#include "core/io/drive/drive.hpp"
#include "core/io/npy.hpp"
#include "core/io/open_cloud.hpp"
#include "core/io/tensor_archive.hpp"
#include "core/timing/lap.hpp"

#include <filesystem>

namespace voxelscope {
namespace {

std::string fileName(const std::string& path) {
  return std::filesystem::path(path).filename();
}

}  // namespace

std::string SparseInput::name() const {
  if (given()) return fileName(indicesPath);
  return frames[0]->name() +
         (frames.size() > 1 ? " and " + formatCount(frames.size() - 1, "more frame") : "");
}

SparseInputPtr framesOf(std::vector<CloudPtr> clouds, double loadMs) {
  SparseInput input{.frames = std::move(clouds), .loadMs = loadMs};
  for (const CloudPtr& cloud : input.frames) {
    input.warnings.insert(input.warnings.end(), cloud->warnings.begin(), cloud->warnings.end());
    if (cloud->coordinates.unitSymbol() != input.unit())
      throw Error(cloud->sources.at(0).name + ": it is in " +
                  std::string(infoOf(cloud->coordinates.unit).plural) + ", unlike " +
                  input.frames[0]->sources.at(0).name + ", and a batch has one grid");
  }
  return std::make_shared<const SparseInput>(std::move(input));
}

SparseInputPtr openFrames(const std::vector<std::string>& names, const Task& task,
                          const ImportChoices& import) {
  const Stopwatch loading;
  std::vector<CloudPtr> clouds;
  for (const std::string& name : names) {
    // A map is one frame, however many files it is made of.
    if (import.accumulate && !clouds.empty()) break;
    clouds.push_back(
        openCloud(import.accumulate ? names : std::vector{name}, {.task = task, .import = import}));
  }
  return framesOf(std::move(clouds), loading.ms());
}

SparseInputPtr openFrameOf(const Drive& drive, std::size_t frame, const Task& task) {
  const Stopwatch loading;
  const CloudPtr cloud = drive.cloud(frame, {.task = task});
  if (cloud->finitePoints == 0) throw Error(drive.nameOf(frame) + ": it has no points");
  return std::make_shared<const SparseInput>(
      SparseInput{.frames = {cloud}, .loadMs = loading.ms(), .warnings = cloud->warnings});
}

SparseInputPtr openSites(const std::string& indices, const std::string& features, const TensorFiles& files) {
  const Stopwatch loading;
  SparseInput input{.indicesPath = indices};
  input.sites = sitesOf({indices, std::make_shared<const Tensor>(files.readTensor(indices, input.warnings))});
  input.features = {features, std::make_shared<const Tensor>(files.readTensor(features, input.warnings))};
  input.loadMs = loading.ms();
  return std::make_shared<const SparseInput>(std::move(input));
}

bool SavedOutput::hasManyLayers() const {
  return isTensorArchive(features);
}

std::vector<std::string> SparseRequest::files() const {
  std::vector<std::string> all = net.files();
  all.insert(all.end(), {saved.features, saved.indices, gradient});
  return all;
}

SavedOutput sortSavedOutput(const std::vector<std::string>& paths) {
  if (paths.size() == 1) return {paths[0]};
  if (paths.size() != 2) throw Error("a sparse tensor is two files, of indices and of features");
  // Four channels of whole numbers look like indices too, and then the names decide.
  const auto likeness = [](const std::string& path) {
    std::vector<std::string> saidAgainWhenRun;
    const std::string name = lowerCase(fileName(path));
    const bool named = name.find("ind") != std::string::npos || name.find("coor") != std::string::npos;
    return looksLikeIndices(readNpy(path, saidAgainWhenRun)) ? (named ? 2 : 1) : 0;
  };
  const int first = likeness(paths[0]);
  const int second = likeness(paths[1]);
  if (first == second)
    throw Error(paths[0] + " and " + paths[1] +
                (first == 0 ? ": neither holds indices, which are whole numbers as [N, 4]"
                            : ": both could be indices; put \"indices\" in the name of one"));
  return first > second ? SavedOutput{paths[1], paths[0]} : SavedOutput{paths[0], paths[1]};
}

SparseRequest suggestRequest(const SparseInput& input, std::optional<Vec3d> voxel) {
  SparseRequest request;
  if (input.given()) {
    request.shape = spaceAround(*input.sites).shape;
    request.grid.voxel = voxel.value_or(request.grid.voxel);
    return request;
  }
  request.grid.voxel = voxel ? *voxel : suggestVoxel(*input.frames[0]);
  request.grid.range = suggestRange(input.frames, request.grid.voxel);
  return request;
}

}  // namespace voxelscope
