find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

# The Python module calls them too.
add_library(voxelscope_commands STATIC
  cli/bench.cpp
  cli/bev.cpp
  cli/command.cpp
  cli/compare.cpp
  cli/diagnostics.cpp
  cli/image.cpp
  cli/import_options.cpp
  cli/info.cpp
  cli/lab.cpp
  cli/normals.cpp
  cli/normals_folder.cpp
  cli/options.cpp
  cli/outputs.cpp
  cli/reference.cpp
  cli/register.cpp
  cli/sides.cpp
  cli/sparse.cpp
  cli/stills_html.cpp
  cli/sweep.cpp)
target_link_libraries(voxelscope_commands PUBLIC voxelscope_kernels CLI11::CLI11 fmt::fmt)
set_target_properties(voxelscope_commands PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_precompile_headers(voxelscope_commands PRIVATE ${VOXELSCOPE_STANDARD_HEADERS} <CLI/App.hpp> <fmt/format.h>)
voxelscope_compile_settings(voxelscope_commands)
voxelscope_quick_to_build(voxelscope_commands)

add_executable(voxelscope-cli cli/main.cpp)
target_link_libraries(voxelscope-cli PRIVATE voxelscope_commands)
voxelscope_compile_settings(voxelscope-cli)
voxelscope_quick_to_build(voxelscope-cli)

if(VOXELSCOPE_GUI)
  add_subdirectory(gui)
endif()
if(VOXELSCOPE_PYTHON)
  add_subdirectory(python)
endif()
