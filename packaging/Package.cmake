# The .deb.

# The licences of the code that is compiled in, as the system's own packages give them.
foreach(package libboost-dev libcli11-dev libeigen3-dev libfast-float-dev libflann-dev libfmt-dev libhwy-dev libpcl-dev nlohmann-json3-dev)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/voxelscope/licences RENAME ${package})
  endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME voxelscope)
# Whoever builds the package maintains it. Debian wants an address, and example.org is reserved for stand-ins.
set(CPACK_PACKAGE_CONTACT "The Voxelscope project <unset@example.org>")
if(DEFINED ENV{DEBFULLNAME} AND DEFINED ENV{DEBEMAIL})
  set(CPACK_PACKAGE_CONTACT "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()

file(TIMESTAMP ${PROJECT_SOURCE_DIR}/CHANGELOG.md changed "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(CONFIGURE OUTPUT changelog CONTENT "voxelscope (${PROJECT_VERSION}) unstable; urgency=medium

  * CHANGELOG.md has the changes and the upgrade steps.

 -- ${CPACK_PACKAGE_CONTACT}  ${changed}
")
execute_process(COMMAND gzip -9nfk changelog WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/voxelscope)

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspect and benchmark GPU point-cloud and image pipelines")
set(CPACK_PACKAGE_DESCRIPTION
  "Shows voxel normals, bird's-eye feature maps, sparse convolutions and image
kernels beside their errors and timings, on a GPU or the CPU. It has a window,
a command line and a library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, binutils")  # For the lab's simulator.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pcl-tools, python3-open3d")
# What is loaded at run time, which no binary names.
string(REPLACE ".so." "" CPACK_DEBIAN_PACKAGE_DEPENDS ${VOXELSCOPE_PROJ_SONAME})
if(VOXELSCOPE_GUI)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", fonts-dejavu-core, fonts-inter, libgl1-mesa-dri, qt6-qpa-plugins")
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", qt6-wayland")
endif()
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_BINARY_DIR}/triggers)
include(CPack)
