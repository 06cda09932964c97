# Core and kernels as one shared library, so that its users need none of its dependencies' headers.

include(CMakePackageConfigHelpers)

# The headers that docs/library.md promises. Whatever they include is installed with them.
set(public_headers
  core/base/error.hpp
  core/bev/rig.hpp
  core/bev/settings.hpp
  core/cloud/cloud.hpp
  core/cloud/raw_cloud.hpp
  core/io/normals_writer.hpp
  core/io/open_cloud.hpp
  core/normals/backend.hpp
  core/normals/estimator.hpp
  core/normals/pcl_clouds.hpp
  core/normals/result.hpp
  core/normals/settings.hpp
  core/normals/voxel.hpp
  kernels/bev_pooler.hpp
  kernels/gpu.hpp)

file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(voxelscope_library SHARED ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
target_link_libraries(voxelscope_library PRIVATE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,voxelscope_kernels,voxelscope_core>")
target_link_options(voxelscope_library PRIVATE
  LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_features(voxelscope_library INTERFACE cxx_std_20)
set_target_properties(voxelscope_library PROPERTIES
  OUTPUT_NAME voxelscope
  EXPORT_NAME Voxelscope
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  LINK_LIBRARY_OVERRIDE "WHOLE_ARCHIVE,voxelscope_kernels,voxelscope_core"
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/voxelscope)
set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/Voxelscope)
install(TARGETS voxelscope_library EXPORT Voxelscope INCLUDES DESTINATION ${headers})
install(SCRIPT InstallHeaders.cmake)
install(CODE "install_headers_with_includes([[${PROJECT_SOURCE_DIR}]] [[${headers}]] ${public_headers})")
install(EXPORT Voxelscope NAMESPACE Voxelscope:: FILE VoxelscopeConfig.cmake DESTINATION ${package_files})
write_basic_package_version_file(VoxelscopeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/VoxelscopeConfigVersion.cmake DESTINATION ${package_files})
