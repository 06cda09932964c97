# Turns CUDA on, unless the toolkit that was found is too old.

set(nvcc "${CMAKE_CUDA_COMPILER}")
if(NOT nvcc)
  set(nvcc "$ENV{CUDACXX}")
endif()
execute_process(COMMAND ${nvcc} --version OUTPUT_VARIABLE nvcc_version ERROR_QUIET)
if(NOT nvcc_version MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
  message(WARNING "${nvcc} is not CUDA 12 or newer, so the CUDA backends are left out.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Architectures.cmake)
execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE codes COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[0-9]+" known "${codes}")
if(VOXELSCOPE_EVERY_GPU)
  voxelscope_architectures_for_every_card(CMAKE_CUDA_ARCHITECTURES "${known}" ${CMAKE_SYSTEM_PROCESSOR})
elseif(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  # This machine's cards alone keep the build short.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${capabilities}")
  list(TRANSFORM cards REPLACE "\\." "")
  voxelscope_architectures_for_cards(architectures "${known}" ${CMAKE_SYSTEM_PROCESSOR} "${cards}")
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "CUDA architectures")
endif()

# Hopper's warpgroup products exist only in its "a" variant.
if(CMAKE_CUDA_ARCHITECTURES)
  list(TRANSFORM CMAKE_CUDA_ARCHITECTURES REPLACE "^90$" "90-real;90-virtual")
  string(REPLACE "90-real" "90a-real" CMAKE_CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endif()

set(CMAKE_CUDA_RUNTIME_LIBRARY None)  # kernels/ links the static runtime by name.
enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2)  # Debian 12's CMake does not know that nvcc accepts C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(VOXELSCOPE_WITH_CUDA ON)
