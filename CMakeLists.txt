cmake_minimum_required(VERSION 3.25)

# C is for the package files of PCL and VTK, which test the C compiler.
project(Voxelscope VERSION 0.1.0 LANGUAGES C CXX)

option(VOXELSCOPE_CUDA "Build the CUDA backends if nvcc is found" ON)
option(VOXELSCOPE_EVERY_GPU "Compile for every generation of card that nvcc knows, from sm_75" OFF)
option(VOXELSCOPE_GUI "Build the window, which needs Qt 6 and VTK" ON)
option(VOXELSCOPE_PYTHON "Build the Python module" ON)
option(VOXELSCOPE_TESTS "Build the tests" ON)
option(VOXELSCOPE_WERROR "Treat warnings as errors" OFF)

set(VOXELSCOPE_SANITIZE "" CACHE STRING "What to pass to -fsanitize, such as address,undefined")

include(cmake/Toolchain.cmake)

add_subdirectory(core)
add_subdirectory(kernels)
# The shared library and the Python module hold them.
foreach(part voxelscope_pcl voxelscope_describing voxelscope_core voxelscope_kernels)
  set_target_properties(${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${part} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
endforeach()
if(VOXELSCOPE_GUI)
  add_subdirectory(widgets)
endif()
add_subdirectory(app)
if(NOT VOXELSCOPE_SANITIZE AND NOT SKBUILD)
  add_subdirectory(packaging)
endif()
if(VOXELSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
