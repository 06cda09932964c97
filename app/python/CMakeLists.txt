# pip names its own interpreter. Otherwise it is that of the libraries, which has NumPy from the same source.
if(NOT SKBUILD)
  find_program(Python_EXECUTABLE python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_path(DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)

Python_add_library(voxelscope_python MODULE WITH_SOABI
  native/arrays.cpp native/clouds.cpp native/commands.cpp native/module.cpp native/normals.cpp)
target_link_libraries(voxelscope_python PRIVATE voxelscope_commands pybind11::headers)
target_include_directories(voxelscope_python SYSTEM PRIVATE ${DLPACK_INCLUDE_DIR})
target_precompile_headers(voxelscope_python PRIVATE <pybind11/stl.h>)
# Our copy of the CUDA runtime must not meet PyTorch's.
target_link_options(voxelscope_python PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(voxelscope_python PROPERTIES
  OUTPUT_NAME _native
  CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH_USE_LINK_PATH ON
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/python/voxelscope)
voxelscope_compile_settings(voxelscope_python)
voxelscope_quick_to_build(voxelscope_python)

if(SKBUILD)
  install(TARGETS voxelscope_python DESTINATION voxelscope)
  return()
endif()

# With these, PYTHONPATH=build/python finds the whole package.
file(GLOB package_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} voxelscope/*.py*)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/python/voxelscope)
foreach(file ${package_files})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${PROJECT_BINARY_DIR}/python/${file} SYMBOLIC)
endforeach()
