# CPack runs this once the files are in place, to read the .deb's dependencies from the programs. dpkg-shlibdeps would
# give those of the machine that builds, since it looks each symbol up in that machine's glibc.
if(NOT CPACK_GENERATOR STREQUAL DEB)
  return()
endif()
file(GLOB_RECURSE programs ${CPACK_TEMPORARY_DIRECTORY}/usr/bin/* ${CPACK_TEMPORARY_DIRECTORY}/usr/libexec/*)
execute_process(COMMAND readelf --dynamic --version-info ${programs} OUTPUT_VARIABLE facts COMMAND_ERROR_IS_FATAL ANY)

# libc6 has these libraries, or depends on them.
string(REGEX MATCHALL "Shared library: .[^]]+." libraries "${facts}")
list(FILTER libraries EXCLUDE REGEX ": .(lib(c|m|dl|pthread|rt|gcc_s)|ld-linux-[a-z0-9-]+)\\.so")
if(libraries)
  message(FATAL_ERROR "A package may need only glibc, and the programs need more: ${libraries}")
endif()

string(REGEX MATCHALL "GLIBC_[0-9.]+" versions "${facts}")
list(SORT versions COMPARE NATURAL)
list(POP_BACK versions newest)
string(REPLACE GLIBC_ "" newest ${newest})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${newest})")
