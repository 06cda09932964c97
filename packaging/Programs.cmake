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

# The desktop's files name the formats, so a program writes them from the table in core/io/format_table.cpp.
find_package(fmt REQUIRED)
add_executable(fill-in-formats desktop/fill_in_formats.cpp)
target_link_libraries(fill-in-formats PRIVATE voxelscope_core fmt::fmt)
set_target_properties(fill-in-formats PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
voxelscope_compile_settings(fill-in-formats)
foreach(name voxelscope.desktop voxelscope.xml)
  set(template ${CMAKE_CURRENT_SOURCE_DIR}/desktop/${name}.in)
  add_custom_command(OUTPUT ${name} DEPENDS fill-in-formats ${template} COMMAND fill-in-formats ${template} ${name})
endforeach()
add_custom_target(desktop-files ALL DEPENDS voxelscope.desktop voxelscope.xml)

if(NOT VOXELSCOPE_GUI)
  return()
endif()

install(TARGETS voxelscope)
install_man_page(${CMAKE_CURRENT_SOURCE_DIR}/desktop/voxelscope.1)
install(FILES desktop/voxelscope.bash DESTINATION ${completions} RENAME voxelscope)
install(DIRECTORY ../resources/baselines ../resources/lessons ../resources/recordings DESTINATION ${CMAKE_INSTALL_DATADIR}/voxelscope
  PATTERN record EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxelscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES desktop/voxelscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/voxelscope.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)
install(FILES desktop/org.voxelscope.voxelscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
