include(GNUInstallDirs)

include(Library.cmake)
include(Programs.cmake)
include(Package.cmake)
