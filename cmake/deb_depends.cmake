# CPack runs this once the files are in place, to read the .deb's dependencies from the programs. Its own way of doing
# that would name libgcc-s1, which Debian 10 knows by another name. libc6 depends on it under either.
if(CPACK_GENERATOR STREQUAL DEB)
  file(GLOB_RECURSE programs ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/* ${CPACK_TEMPORARY_DIRECTORY}/usr/libexec/*)
  file(WRITE ${CPACK_TOPLEVEL_DIRECTORY}/debian/control "")
  set(ENV{DEB_HOST_ARCH} ${CPACK_DEBIAN_PACKAGE_ARCHITECTURE})
  execute_process(COMMAND dpkg-shlibdeps -O -xlibgcc-s1 --warnings=0 ${programs} WORKING_DIRECTORY ${CPACK_TOPLEVEL_DIRECTORY}
    OUTPUT_VARIABLE line OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  string(REPLACE shlibs:Depends= "" CPACK_DEBIAN_PACKAGE_DEPENDS "${line}")
endif()
