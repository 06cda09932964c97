cmake_minimum_required(VERSION 3.25)
project(PublicHeaders LANGUAGES CXX)

find_package(Voxelscope REQUIRED)

add_executable(public-headers main.cpp)
target_link_libraries(public-headers PRIVATE Voxelscope::Voxelscope)
