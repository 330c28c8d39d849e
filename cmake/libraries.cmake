find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 8 REQUIRED)
find_package(Iconv REQUIRED) # glibc has it, but conda-forge's header asks for a library
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(Boost 1.69 REQUIRED CONFIG)
if(EXISTS ${Boost_DIR}/../../libboost_context.a) # conda-forge has only the shared one
  set(Boost_USE_STATIC_LIBS ON)
endif()
find_package(Boost 1.69 REQUIRED CONFIG COMPONENTS context)

# Makes archive::MODULE of a pkg-config module, with each of its libraries static where the system has it so.
# Loading a shared library adds to every call of the program, and most calls use none of these.
function(find_archive module)
  pkg_check_modules(${module} REQUIRED ${module})
  add_library(archive::${module} INTERFACE IMPORTED)
  target_include_directories(archive::${module} INTERFACE ${${module}_INCLUDE_DIRS})
  foreach(name IN LISTS ${module}_STATIC_LIBRARIES)
    if(NOT name MATCHES "^(pthread|dl|m)$") # those belong to glibc
      find_library(ARCHIVE_${name} NAMES lib${name}.a ${name} NAMES_PER_DIR
        HINTS ${${module}_STATIC_LIBRARY_DIRS} REQUIRED)
      target_link_libraries(archive::${module} INTERFACE ${ARCHIVE_${name}})
    endif()
  endforeach()
endfunction()

find_archive(libedit)
find_archive(libutf8proc)
find_archive(pugixml)

# This leaves out of each worker the arithmetic that it does not use, and so could not link.
if(TILECALC_PORTABLE)
  add_compile_options(-ffunction-sections)
  add_link_options(-Wl,--gc-sections)
endif()

# Only Debian 12's libraries, and those like them, are known to link into a package. A wheel that pip builds from any
# others loads them as a plain build does.
if(TILECALC_PORTABLE AND fmt_DIR MATCHES "^/usr/lib/.*-linux-gnu/" AND fmt_VERSION MATCHES "^9[.]")
  set(TILECALC_STANDALONE ON)
elseif(CMAKE_CROSSCOMPILING)
  message(FATAL_ERROR "Packages are made from Debian's fmt 9, and this is fmt ${fmt_VERSION} in ${fmt_DIR}")
else()
  pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)
  add_library(tilecalc_libdw ALIAS PkgConfig::libdw)
  add_library(tilecalc_fmt ALIAS fmt::fmt)
  return()
endif()

# A package asks the system only for glibc, and for the libgcc_s through which exceptions pass a user's library.
add_link_options(-static-libstdc++ -Wl,--as-needed)
find_archive(libdw)
add_library(tilecalc_libdw ALIAS archive::libdw)
add_library(tilecalc_fmt STATIC ${PROJECT_SOURCE_DIR}/lib/base/fmt_library.cc)
target_include_directories(tilecalc_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
