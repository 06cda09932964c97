cmake_minimum_required(VERSION 3.25)
project(PclNormals LANGUAGES C CXX)

find_package(PCL REQUIRED COMPONENTS common)
find_package(Voxelscope REQUIRED)

add_executable(pcl-normals main.cpp)
target_include_directories(pcl-normals SYSTEM PRIVATE ${PCL_INCLUDE_DIRS})
target_link_libraries(pcl-normals PRIVATE Voxelscope::Voxelscope pcl_common)
