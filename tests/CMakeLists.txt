find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_package(hwy REQUIRED)
find_package(liblzf REQUIRED)
find_package(nlohmann_json REQUIRED)
include(GoogleTest)

add_library(voxelscope_test_support STATIC support/clouds.cpp support/files.cpp)
target_link_libraries(voxelscope_test_support PUBLIC voxelscope_kernels GTest::gtest GTest::gmock fmt::fmt)
target_compile_definitions(voxelscope_test_support PRIVATE VOXELSCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
voxelscope_compile_settings(voxelscope_test_support)

add_executable(voxelscope-tests
  main.cpp
  app/cli_test.cpp
  core/base_test.cpp
  core/bench_test.cpp
  core/cloud_test.cpp
  core/compare_test.cpp
  core/io/pcd_test.cpp
  core/io/ply_test.cpp
  core/io/open_and_save_test.cpp
  core/normals/backends_test.cpp
  core/normals/exact_backends_test.cpp
  core/normals/pcl_test.cpp
  core/normals/rules_test.cpp
  core/normals/truth.cpp
  core/samples_test.cpp
  kernels/gpu_test.cpp)
target_link_libraries(voxelscope-tests PRIVATE voxelscope_test_support hwy::hwy liblzf::liblzf nlohmann_json::nlohmann_json)
target_precompile_headers(voxelscope-tests PRIVATE <gmock/gmock.h> <filesystem> <fmt/format.h>)
add_dependencies(voxelscope-tests voxelscope-cli)
voxelscope_compile_settings(voxelscope-tests)
target_compile_options(voxelscope-tests PRIVATE -O0)
gtest_discover_tests(voxelscope-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
