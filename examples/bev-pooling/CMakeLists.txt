cmake_minimum_required(VERSION 3.25)
project(BevPooling LANGUAGES CXX CUDA)

if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's CMake does not know that nvcc accepts C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()

find_package(Voxelscope REQUIRED)

add_executable(bev-pooling main.cu)
set_target_properties(bev-pooling PROPERTIES CUDA_STANDARD 20)
target_compile_options(bev-pooling PRIVATE --expt-relaxed-constexpr)
target_link_libraries(bev-pooling PRIVATE Voxelscope::Voxelscope)
