# The program finds the worker and the headers by their paths below its own prefix, so these folders are fixed.
install(TARGETS tilecalc DESTINATION bin)
install(TARGETS tilecalc-worker tilecalc-kernel-worker DESTINATION libexec/tilecalc)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tilecalc/host_api ${PROJECT_BINARY_DIR}/share/tilecalc/kernel_api
  ${PROJECT_BINARY_DIR}/share/tilecalc/unit_test  DESTINATION share/tilecalc)
install(DIRECTORY examples platforms docs/schemas DESTINATION share/tilecalc USE_SOURCE_PERMISSIONS
  PATTERN .clang-tidy EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES app/completion/tilecalc.bash DESTINATION share/bash-completion/completions RENAME tilecalc)
install(FILES app/completion/_tilecalc DESTINATION share/zsh/site-functions)
install(FILES docs/tilecalc.1 DESTINATION share/man/man1)
install(FILES README.md DESTINATION share/doc/tilecalc)
install(DIRECTORY docs DESTINATION share/doc/tilecalc PATTERN *.1 EXCLUDE PATTERN schemas EXCLUDE)

if(NOT TILECALC_PORTABLE)
  return()
endif()

# Each release of a distribution has another version of fmt's library, so a package brings its own.
install(IMPORTED_RUNTIME_ARTIFACTS fmt::fmt LIBRARY DESTINATION lib/tilecalc)
set_target_properties(tilecalc PROPERTIES INSTALL_RPATH $ORIGIN/../lib/tilecalc)
set_target_properties(tilecalc-worker tilecalc-kernel-worker PROPERTIES INSTALL_RPATH $ORIGIN/../../lib/tilecalc)

# Debian's zsh looks here under /usr.
install(FILES app/completion/_tilecalc DESTINATION share/zsh/vendor-completions)

# A package holds code of these libraries, and so carries their notices. It is made on Debian or Ubuntu.
foreach(package libboost-context-dev libbsd-dev libcli11-dev libedit-dev libeigen3-dev libfmt-dev libmd-dev libncurses-dev libpugixml-dev
    libutf8proc-dev nlohmann-json3-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION share/doc/tilecalc/licences RENAME ${package})
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME tilecalc-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The tilecalc developers")
set(CPACK_PACKAGE_DESCRIPTION "Prints the tiling that CANN's host code would give an operator, and runs
that tiling on CPU cores. It needs neither the toolkit nor a device.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.36), libstdc++6 (>= 12), libgcc-s1, libdw1 | libdw1t64")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
endif()
include(CPack)
