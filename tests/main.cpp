#include "core/normals/pcl/pcl_worker.hpp"
#include "kernels/lab_backends.hpp"

#include <gtest/gtest.h>

int main(int argc, char** argv) {
  voxelscope::enablePclWorkers(argc, argv);
  voxelscope::enableLabWorkers(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
