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

# Code for a generation's first card runs on its others, but sm_86 has twice the float32 units of sm_80. The newest
# gets PTX too, for cards yet to come.
if(VOXELSCOPE_EVERY_GPU)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE codes COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "[0-9]+" architectures "${codes}")
  list(FILTER architectures INCLUDE REGEX "^(75|8[06]|90|[1-9][0-9]0)$")
  list(SORT architectures COMPARE NATURAL)
  list(POP_BACK architectures newest)
  list(TRANSFORM architectures APPEND -real)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures} ${newest})
endif()

# One architecture keeps the build short: this machine's GPUs if it has any. Otherwise Hopper, plus PTX that the
# driver can compile for any card from Turing on.
if(NOT CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader OUTPUT_VARIABLE capabilities ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${capabilities}")
  list(TRANSFORM architectures REPLACE "\\." "")
  list(FILTER architectures INCLUDE REGEX "^(75|[89][0-9]|[1-9][0-9][0-9])$")
  list(REMOVE_DUPLICATES architectures)
  if(NOT architectures)
    set(architectures 75-virtual 90-real)
  endif()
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
