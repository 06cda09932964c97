#pragma once

#include "core/io/tensor_files.hpp"
#include "core/sparse/tensor_io.hpp"
#include "core/sparse/voxel_grid.hpp"

namespace voxelscope {

class Drive;

/// Point clouds, a frame each; or indices and features as they are.
struct SparseInput {
  std::vector<CloudPtr> frames = {};
  std::string indicesPath = {};
  SitesPtr sites = {};
  NamedTensor features = {};
  double loadMs = 0;
  std::vector<std::string> warnings = {};

  bool given() const { return sites != nullptr; }
  /// The first file's, and how many more frames there are.
  std::string name() const;
  /// The symbol of its lengths.
  std::string_view unit() const { return frames.empty() ? "m" : frames[0]->coordinates.unitSymbol(); }
  /// What the 3D views' positions are offsets from.
  Vec3d origin() const { return frames.empty() ? Vec3d{} : frames[0]->origin; }
};

using SparseInputPtr = std::shared_ptr<const SparseInput>;

/// These throw Error naming the file and the cause.
SparseInputPtr openFrames(const std::vector<std::string>& names, const Task& task = {},
                          const ImportChoices& import = {});
SparseInputPtr openFrameOf(const Drive& drive, std::size_t frame, const Task& task = {});
SparseInputPtr openSites(const std::string& indices, const std::string& features,
                         const TensorFiles& files = {});
/// Of clouds that are open already.
SparseInputPtr framesOf(std::vector<CloudPtr> clouds, double loadMs = 0);

/// A layer's output from the user's own framework.
struct SavedOutput {
  /// [N, C], or dense with no indices; or an archive of layers.
  std::string features = {};
  /// Not needed for a dense one, or where the rows are still in the input's order.
  std::string indices = {};
  /// From 0; by default the last.
  std::optional<std::size_t> layer = {};

  bool hasManyLayers() const;
};

/// Sorts one or two files that were picked together by what they hold.
SavedOutput sortSavedOutput(const std::vector<std::string>& paths);

inline constexpr std::string_view kFileSide = "file";

enum class PlantedMistake { None, Layout, Flipped, Swapped };

struct SparseRequest {
  /// For given sites it only places them.
  VoxelGrid grid = {};
  /// Of given sites.
  Vec3i shape{1, 1, 1};
  SparseNet net = netPresets()[0].net;
  /// Backends' names. B may be empty, or kFileSide.
  std::array<std::string, 2> sides = {};
  SavedOutput saved = {};
  /// A layer with more active sites in a frame is flagged. 0 sets no limit.
  std::size_t siteBudget = 0;
  /// See VoxelRules.
  std::size_t mostPoints = 0;
  std::size_t mostVoxels = 0;
  std::string fields = {};
  /// The relative error above which a layer differs.
  double tolerance = 0.005;
  /// For a backend as side B, in the layer with this number from 1; with 0, in the middle convolution.
  PlantedMistake planted = PlantedMistake::None;
  std::size_t plantedLayer = 0;
  bool backward = false;
  /// A file; with none the last layer's gradient is all ones.
  std::string gradient = {};
  double lossScale = 1;
  double cardGigabytes = 24;

  VoxelRules voxelRules() const { return {mostPoints, mostVoxels, fields}; }
  /// Every file that it reads, but for the input and the net's own.
  std::vector<std::string> files() const;
};

/// With a grid or a shape around the input, and no sides.
SparseRequest suggestRequest(const SparseInput& input, std::optional<Vec3d> voxel = {});

}  // namespace voxelscope
