"""Prints the transform that Open3D's point-to-plane ICP finds between two KITTI sweeps.

Usage: open3d_icp.py SOURCE TARGET
"""
import sys

import numpy as np
import open3d

icp = open3d.pipelines.registration


def sweep(path):
    points = np.fromfile(path, "<f4").reshape(-1, 4)[:, :3].astype(float)
    cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(points)).voxel_down_sample(0.25)
    cloud.estimate_normals(open3d.geometry.KDTreeSearchParamHybrid(1.0, 30))
    return cloud


source, target = map(sweep, sys.argv[1:])
transform = np.eye(4)
for reach in [3, 1, 0.3]:
    transform = icp.registration_icp(source, target, reach, transform, icp.TransformationEstimationPointToPlane(),
                                     icp.ICPConvergenceCriteria(max_iteration=50)).transformation
print(*transform.ravel())
