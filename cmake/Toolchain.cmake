# Compilers, and the settings that every target shares.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # The sloppiness lets ccache work with precompiled headers. In depend mode a miss runs no preprocessor first.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER env CCACHE_DEPEND=1 ${CCACHE})
endif()

set(VOXELSCOPE_WITH_CUDA OFF)
if(VOXELSCOPE_CUDA)
  find_program(VOXELSCOPE_NVCC nvcc HINTS ENV CUDA_PATH PATH_SUFFIXES bin PATHS /usr/local/cuda)
  if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX} AND VOXELSCOPE_NVCC)
    set(CMAKE_CUDA_COMPILER ${VOXELSCOPE_NVCC})
  endif()
  if(CMAKE_CUDA_COMPILER OR DEFINED ENV{CUDACXX})
    include(cmake/Cuda.cmake)
  endif()
endif()
message(STATUS "CUDA backends: ${VOXELSCOPE_WITH_CUDA}")

# SVE's vectors have no size, so they cannot be kept in arrays and structs as ours are. Those processors have NEON too.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  add_compile_definitions("$<$<COMPILE_LANGUAGE:CXX>:HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)>")
endif()

# GCC spends a tenth of its time collecting garbage, unless it may grow to 600 MB first.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=ggc-min-heapsize=600000>)
add_link_options(LINKER:--as-needed)

if(VOXELSCOPE_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${VOXELSCOPE_SANITIZE};-fno-sanitize-recover=all>")
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${VOXELSCOPE_SANITIZE})
endif()

function(voxelscope_compile_settings target)
  set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 warns of ordinary std::string code, under all of these names once <string> is precompiled.
    list(APPEND warnings -Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Later ones warn of std::optional::emplace, and of any reference from a call that took a temporary.
    list(APPEND warnings -Wno-maybe-uninitialized -Wno-dangling-reference)
  endif()
  # A fused multiply-add rounds differently. Without them every instruction set and the GPU give the same bits.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:${warnings};-ffp-contract=off;-fno-math-errno>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-ffp-contract=off;-lineinfo>")
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${VOXELSCOPE_WERROR})
endfunction()

# Unlike the others, this target's speed is not measured, so it is optimised less and builds sooner.
function(voxelscope_quick_to_build target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

# Headers to precompile, which most sources would otherwise parse for themselves.
set(VOXELSCOPE_STANDARD_HEADERS <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory>
  <memory_resource> <mutex> <numeric> <optional> <set> <span> <string> <thread> <vector>)
set(VOXELSCOPE_QT_HEADERS ${VOXELSCOPE_STANDARD_HEADERS}
  <QApplication> <QBoxLayout> <QComboBox> <QLabel> <QMenu> <QMouseEvent> <QPainter>)
