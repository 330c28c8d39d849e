cmake_minimum_required(VERSION 3.22)
project(tilecalc VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Tiling calculator for Huawei Ascend operators")

option(TILECALC_TESTS "Build the tests, which need Catch2" ON)
option(TILECALC_WERROR "Treat compiler warnings as errors" OFF)
option(TILECALC_NATIVE "Use every vector instruction of this machine" ON)
option(TILECALC_PORTABLE "Build for a package: any machine of this architecture, at its own speed" OFF)
option(TILECALC_FUZZ "Build the libFuzzer targets, which need clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(TILECALC_PORTABLE OR CMAKE_CROSSCOMPILING)
  set(TILECALC_NATIVE OFF)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # so that a build on conda's libraries finds them once it is installed

find_package(CLI11 2.1 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/find_archive.cmake)
find_archive(libedit)
find_archive(libutf8proc)
find_archive(pugixml)

add_library(tilecalc_options INTERFACE)
target_include_directories(tilecalc_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(tilecalc_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow
  -ffp-contract=off # a multiply-add that the compiler fuses changes bits
  $<$<BOOL:${TILECALC_WERROR}>:-Werror>
  $<$<BOOL:${TILECALC_NATIVE}>:-march=native>)

include(cmake/ccache.cmake)
include(cmake/embed.cmake)
include(cmake/arithmetic.cmake)
include(cmake/precompile.cmake)
add_subdirectory(lib)
add_subdirectory(ops)
add_product_library()
add_subdirectory(lib/plugin/worker)
add_subdirectory(lib/plugin/sdk/host)
add_subdirectory(app)
add_subdirectory(test/bench)
add_subdirectory(test/fuzz)
include(cmake/install.cmake)

if(TILECALC_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
