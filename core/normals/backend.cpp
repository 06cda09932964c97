#include "core/normals/backend.hpp"

#include "core/normals/cpu/cpu_runner.hpp"
#include "core/normals/open3d/open3d_runner.hpp"
#include "core/normals/open3d/python.hpp"
#include "core/normals/pcl/pcl_runner.hpp"
#include "core/normals/reference.hpp"

namespace voxelscope {

std::vector<NormalsBackend> hostNormalsBackends() {
  using enum Processor;
  using enum Method;
  using enum Purpose;
  return {
      {{"cpu", "Tuned for the CPU: threads, and SIMD chosen at run time.", Threads, prepareCpu}, {}, 7e8},
      {{"pcl-omp", "PCL's VoxelGrid and NormalEstimationOMP.", Threads, preparePclOmp, Library},
       {Radius, Nearest}},
      {{"open3d", "Open3D's voxel_down_sample and estimate_normals, through Python.", Threads, prepareOpen3d,
        Library, [] { return open3dPython().unavailable; }},
       {Radius, Nearest, Capped}},
      {{"pcl", "PCL's VoxelGrid and NormalEstimation, on one thread.", OneThread, preparePcl, Library},
       {Radius, Nearest}},
      {{"reference", "Serial and in float64: short enough to learn from.", OneThread, prepareReference,
        Definition},
       {Radius, Nearest, Capped, Growing, MultiScale}},
  };
}

}  // namespace voxelscope
