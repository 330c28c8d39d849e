cmake_minimum_required(VERSION 3.22)
project(tilecalc VERSION 0.1.0 LANGUAGES CXX)

option(TILECALC_TESTS "Build the tests, which need Catch2" ON)
option(TILECALC_WERROR "Treat compiler warnings as errors" OFF)
option(TILECALC_NATIVE "Use every vector instruction of this machine" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/find_archive.cmake)
find_archive(inih)
find_archive(libedit)
find_archive(pugixml)
# libcsv describes itself neither to CMake nor to pkg-config.
find_path(LIBCSV_INCLUDE_DIR csv.h REQUIRED)
find_library(LIBCSV_LIBRARY csv REQUIRED)

add_library(tilecalc_options INTERFACE)
target_include_directories(tilecalc_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(tilecalc_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow
  -ffp-contract=off # a multiply-add that the compiler fuses changes bits
  $<$<BOOL:${TILECALC_WERROR}>:-Werror>
  $<$<BOOL:${TILECALC_NATIVE}>:-march=native>)

include(cmake/embed.cmake)
add_subdirectory(lib)
add_subdirectory(ops)
add_subdirectory(worker)
add_subdirectory(host_api)
add_subdirectory(app)
add_subdirectory(test/bench)

if(TILECALC_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
