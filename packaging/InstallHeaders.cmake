# Runs while installing, so that it sees the includes as they are then. Library.cmake calls it.

cmake_policy(VERSION 3.25)

# Installs the given headers, and all of ours that they include, directly or not.
function(install_headers_with_includes source_root destination)
  cmake_path(ABSOLUTE_PATH destination BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}/")
  set(waiting ${ARGN})
  set(done "")
  while(waiting)
    list(POP_FRONT waiting header)
    if(header IN_LIST done)
      continue()
    endif()
    list(APPEND done ${header})
    cmake_path(GET header PARENT_PATH folder)
    file(INSTALL "${source_root}/${header}" DESTINATION "${destination}/${folder}")

    # Our headers are included in quotes, by their path from the root.
    file(STRINGS "${source_root}/${header}" includes REGEX "^ *# *include \"" ENCODING UTF-8)
    string(REGEX MATCHALL "include \"[^\"]+" includes "${includes}")
    list(TRANSFORM includes REPLACE "include \"" "")
    list(APPEND waiting ${includes})
  endwhile()
  set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()
