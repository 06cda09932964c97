cmake_minimum_required(VERSION 3.25.2)
project(BevPooling LANGUAGES CXX CUDA)

find_package(Voxelscope REQUIRED)

add_executable(bev-pooling main.cu)
target_compile_features(bev-pooling PRIVATE cuda_std_20)
target_compile_options(bev-pooling PRIVATE --expt-relaxed-constexpr)
target_link_libraries(bev-pooling PRIVATE Voxelscope::Voxelscope)
