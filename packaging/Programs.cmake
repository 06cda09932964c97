# The programs, their manuals, and what a desktop needs to know of them.

function(install_man_page page)
  cmake_path(GET page FILENAME name)
  add_custom_command(OUTPUT ${name}.gz DEPENDS ${page} COMMAND gzip -9nc ${page} > ${name}.gz)
  add_custom_target(${name}-page ALL DEPENDS ${name}.gz)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endfunction()

set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

add_custom_command(OUTPUT voxelscope-cli.1 voxelscope-cli.bash DEPENDS voxelscope-cli
  COMMAND voxelscope-cli --man-page > voxelscope-cli.1
  COMMAND voxelscope-cli --bash-completion > voxelscope-cli.bash)
install(TARGETS voxelscope-cli)
install_man_page(${CMAKE_CURRENT_BINARY_DIR}/voxelscope-cli.1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxelscope-cli.bash DESTINATION ${completions} RENAME voxelscope-cli)

set(manual ${CMAKE_INSTALL_DATADIR}/doc/voxelscope)
install(DIRECTORY ../docs ../examples DESTINATION ${manual} PATTERN regenerate EXCLUDE PATTERN setups.md EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md third-party.md DESTINATION ${manual})
install(FILES ../LICENSE DESTINATION ${manual} RENAME copyright)

if(NOT VOXELSCOPE_GUI)
  return()
endif()

install(TARGETS voxelscope)
install_man_page(${CMAKE_CURRENT_SOURCE_DIR}/desktop/voxelscope.1)
install(FILES desktop/voxelscope.bash DESTINATION ${completions} RENAME voxelscope)
install(DIRECTORY ../resources/baselines ../resources/lessons ../resources/recordings DESTINATION ${CMAKE_INSTALL_DATADIR}/voxelscope
  PATTERN record EXCLUDE)
install(FILES desktop/voxelscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/voxelscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES desktop/voxelscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES desktop/org.voxelscope.voxelscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
