# What a package has beyond an installation, and how CPack makes the .deb and the .tar.gz. pip makes the wheel.

# conda's g++ writes its own folder into each program, as a place to look for libraries.
if(CMAKE_CROSSCOMPILING)
  install(CODE [[
    set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
    file(GLOB_RECURSE programs ${prefix}/bin/tilecalc ${prefix}/libexec/tilecalc/*)
    foreach(program IN LISTS programs)
      file(RPATH_REMOVE FILE ${program})
    endforeach()]])
endif()

# Debian's zsh looks here under /usr.
install(FILES app/completion/_tilecalc DESTINATION share/zsh/vendor-completions)

# A package holds code of these libraries, and so carries their notices, and the licences that those refer to.
if(TILECALC_STANDALONE)
  foreach(package libboost-context-dev libbsd-dev libbz2-dev libcli11-dev libdw-dev libedit-dev libeigen3-dev libelf-dev
      libfmt-dev liblzma-dev libmd-dev libncurses-dev libpugixml-dev libutf8proc-dev nlohmann-json3-dev zlib1g-dev
      libstdc++6)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION share/doc/tilecalc/licences RENAME ${package})
  endforeach()
  foreach(licence GPL-3 LGPL-2.1 LGPL-3 MPL-2.0)
    install(FILES /usr/share/common-licenses/${licence} DESTINATION share/doc/tilecalc/licences/texts)
  endforeach()
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME tilecalc-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The tilecalc developers")
set(CPACK_PACKAGE_DESCRIPTION "Prints the tiling that CANN's host code would give an operator, and runs
that tiling on CPU cores. It needs neither the toolkit nor a device.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE amd64)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb_depends.cmake)
include(CPack)
