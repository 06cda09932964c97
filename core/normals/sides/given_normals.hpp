#pragma once

#include "core/base/task.hpp"
#include "core/geometry/pose.hpp"
#include "core/normals/result.hpp"
#include "core/normals/sides/mesh_truth.hpp"

// Results whose normals were not fitted here.
namespace voxelscope {

/// In each voxel, the mean direction of its points' own normals, whatever their signs. A voxel whose points
/// disagree, as across an edge, is unstable. The cloud must have normals.
NormalsResultPtr averageInVoxels(const Cloud& cloud, double voxel, const Task& task = {});

/// The same at another result's centroids, each of which takes the points nearest to it.
NormalsResultPtr averageAtCentroids(const Cloud& cloud, const NormalsResult& leader, const Task& task = {});

/// Each point with its own normal. The settings are from settingsToRun().
NormalsResultPtr normalsOfPoints(const Cloud& cloud, const NormalsSettings& settings);

/// The mesh's normals at another result's centroids, or with no leader at the cloud's own.
NormalsResultPtr normalsOfMesh(const MeshTruth& truth, const Cloud& cloud, NormalsSettings settings,
                               const NormalsResult* leader, const Task& task);

/// Another frame's normals at the leader's centroids: see stability.hpp.
NormalsResult normalsOfOtherFrame(const NormalsResult& other, const Pose& toOther, const Cloud& cloud,
                                  const NormalsResult& leader, const Task& task);

/// Each row of a file is a voxel. With a voxel size (0 for none) at which the rows lie one to a cell, they
/// are taken for that grid's cells. Throws Error if the rows have no normals.
NormalsResultPtr resultOfRows(const Cloud& rows, double voxel);

}  // namespace voxelscope
