add_library(voxelscope_kernels STATIC backends.cpp bev_pooler.cpp gpu.cpp lab_backends.cpp)
target_link_libraries(voxelscope_kernels PUBLIC voxelscope_core)
voxelscope_compile_settings(voxelscope_kernels)

if(NOT VOXELSCOPE_WITH_CUDA)
  return()
endif()

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
find_library(CUDART_STATIC cudart_static HINTS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES} REQUIRED)

target_sources(voxelscope_kernels PRIVATE
  bev/basic.cu
  bev/device_table.cu
  bev/gather.cu
  bev/gather_plan.cu
  bev/pillars.cu
  bev/runner.cpp
  image/converters.cu
  image/filters.cu
  image/histograms.cu
  image/runner.cpp
  lab/gpu_kernel.cpp
  lab/lab_timing.cpp
  lab/nvrtc.cpp
  normals/basic.cu
  normals/bitmap/bitmap_route.cu
  normals/cell_sort.cu
  normals/device_tree.cu
  normals/fitting_runner.cpp
  normals/orienter.cu
  normals/pack_points.cu
  normals/runner.cpp
  normals/sort_route.cu
  normals/tiled_runner.cpp
  normals/tree_normals.cu
  normals/tuned.cpp
  normals/unpack_normals.cu
  runtime/ceilings.cpp
  runtime/collectives.cu
  runtime/cuda_call.cpp
  runtime/device.cpp
  runtime/device_memory.cpp
  runtime/device_runner.cpp
  runtime/pinned_memory.cpp
  runtime/probe.cu
  runtime/timeline.cpp
  sparse/basic.cu
  sparse/dense.cu
  sparse/device_book.cu
  sparse/fused.cu
  sparse/parameter_gradients.cu
  sparse/product.cu
  sparse/runner.cpp
  sparse/site_lists.cu
  sparse/strided_books.cu)
# NVRTC is loaded on demand, under the name that linking it would have recorded.
cmake_path(GET CUDART_STATIC PARENT_PATH toolkit_libraries)
string(REGEX MATCH "^[0-9]+" cuda_major ${CMAKE_CUDA_COMPILER_VERSION})
set(nvrtc_file ${toolkit_libraries}/libnvrtc.so.${cuda_major})
set_source_files_properties(lab/nvrtc.cpp PROPERTIES COMPILE_DEFINITIONS "VOXELSCOPE_NVRTC_LIBRARY=\"${nvrtc_file}\"")

target_compile_definitions(voxelscope_kernels PRIVATE VOXELSCOPE_WITH_CUDA)
target_include_directories(voxelscope_kernels SYSTEM PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES}>")
target_include_directories(voxelscope_kernels SYSTEM PRIVATE ${BOOST_INCLUDE_DIR})
# The static runtime lets the programs start on a machine with no driver.
target_link_libraries(voxelscope_kernels PRIVATE fmt::fmt ${CUDART_STATIC} Threads::Threads ${CMAKE_DL_LIBS} rt)

# See voxelscope_compile_settings for --fmad.
target_compile_options(voxelscope_kernels PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr>")
