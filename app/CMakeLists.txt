find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(voxelscope-cli
  cli/bench.cpp
  cli/bev.cpp
  cli/command.cpp
  cli/compare.cpp
  cli/diagnostics.cpp
  cli/image.cpp
  cli/import_options.cpp
  cli/info.cpp
  cli/lab.cpp
  cli/main.cpp
  cli/normals.cpp
  cli/normals_folder.cpp
  cli/options.cpp
  cli/reference.cpp
  cli/register.cpp
  cli/sides.cpp
  cli/sparse.cpp
  cli/sweep.cpp)
target_link_libraries(voxelscope-cli PRIVATE voxelscope_kernels CLI11::CLI11 fmt::fmt)
voxelscope_compile_settings(voxelscope-cli)
voxelscope_quick_to_build(voxelscope-cli)

if(VOXELSCOPE_GUI)
  add_subdirectory(gui)
endif()
