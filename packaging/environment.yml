# To build, run and test on Linux with no apt or no root. ./run makes the environment under build/conda.
name: voxelscope
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - ccache
  - cmake>=3.25
  - gcc=14
  - gxx=14
  - ninja
  - pkg-config

  - bzip2
  - cli11
  - eigen
  - fast_float
  - flann
  - fmt
  - gmock
  - gtest
  - libboost-devel
  - libexif
  - libhwy
  - libiconv
  - libjpeg-turbo
  - liblzf
  - libopencv=4
  - libpng
  - libsqlite
  - libtiff
  - libzip
  - lz4-c
  - nlohmann_json
  - pcl=1.15
  - proj
  - pugixml
  - tbb-devel
  - yaml-cpp
  - zlib
  - zstd

  - dlpack
  - numpy
  - pybind11
  - pytest
  - python

  - libgl-devel
  - libopengl-devel
  - qt6-main=6.10
  - vtk-base=9.6
