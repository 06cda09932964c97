#pragma once

#include "core/base/recycler.hpp"
#include "core/base/task.hpp"
#include "core/normals/neighbourhood.hpp"
#include "core/normals/result.hpp"
#include "core/timing/lap.hpp"

namespace voxelscope {

/// Computes one tile at a time: the host, or a stream of a GPU.
class TileWorker {
public:
  struct Outcome {
    Lap lap;
    /// Of the tile and its halo, in CellOrder. They last until the next call.
    std::span<const Voxel> voxels;
  };

  virtual ~TileWorker() = default;

  /// The tile is the one in `points`. `rules` are the whole cloud's.
  virtual Outcome compute(const NormalsSettings& settings, const NormalsRules& rules, const Task& task) = 0;

  Buffer<Vec3f> points;
};

/// A cloud's normals, computed in tiles. If the workers are exact, they have the same bits as from one piece.
class TiledRun {
public:
  explicit TiledRun(CloudPtr cloud) : m_cloud(std::move(cloud)) {}

  /// Tiles of about `tilePoints` go to the workers in turn. Several workers each get a thread, and compute
  /// while this one gathers the next tile. Stages of one name are added together.
  Lap run(const NormalsSettings& settings, std::size_t tilePoints, std::span<TileWorker* const> workers,
          const Task& task);

  const CloudPtr& cloud() const { return m_cloud; }
  NormalsResultPtr result() const { return m_results.last(); }

private:
  CloudPtr m_cloud;
  Recycler<NormalsResult> m_results;
};

}  // namespace voxelscope
