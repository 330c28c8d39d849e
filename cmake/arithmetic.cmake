# A package must run on any x86-64 machine, and still use AVX2 or AVX-512. Eigen's code for two instruction sets cannot
# share a binary, so each program that computes is linked once for each level, behind a small one that picks among them.
if(TILECALC_PORTABLE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(TILECALC_LEVELS x86-64 x86-64-v3 x86-64-v4)
endif()

# The sources that loop over a tensor's values. `lanes.h` refuses to be included by a source that is missing here.
set(TILECALC_ARITHMETIC_SOURCES
  lib/analysis/run/compare.cc
  lib/analysis/run/general_tolerance.cc
  lib/analysis/run/generate.cc
  lib/analysis/run/statistics.cc
  lib/base/simd/copy.cc
  lib/exec/patches.cc
  lib/exec/product.cc
  lib/model/convert.cc
  ops/batch_norm_grad/kernel/arithmetic.cc
  ops/batch_norm_grad/reference.cc
  ops/conv2d/kernel/piece.cc
  ops/conv2d/kernel/window.cc
  ops/conv2d/reference.cc
  ops/cube/reference.cc
  ops/deformable_conv2d/reference.cc
  ops/deformable_conv2d/sampler.cc
  ops/matmul/reference.cc
  ops/power/kernel.cc
  ops/power/reference.cc
  ops/round/compute.cc
  ops/round/reference.cc)
list(TRANSFORM TILECALC_ARITHMETIC_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)

# Marks the arithmetic sources in the named list, and takes them out of it if they are built for each level.
function(set_arithmetic_apart list_name)
  set_source_files_properties(${TILECALC_ARITHMETIC_SOURCES} PROPERTIES COMPILE_DEFINITIONS TILECALC_ARITHMETIC)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # This pass moves loads so early that a product's sums no longer fit in the registers. On x86 it is off already.
    # A precompiled header would turn it on again.
    set_source_files_properties(${TILECALC_ARITHMETIC_SOURCES} PROPERTIES
      COMPILE_OPTIONS -fno-schedule-insns SKIP_PRECOMPILE_HEADERS ON)
  endif()
  if(TILECALC_LEVELS)
    list(REMOVE_ITEM ${list_name} ${TILECALC_ARITHMETIC_SOURCES})
    set(${list_name} ${${list_name}} PARENT_SCOPE)
  endif()
endfunction()

foreach(level IN LISTS TILECALC_LEVELS)
  add_library(tilecalc_arithmetic_${level} OBJECT ${TILECALC_ARITHMETIC_SOURCES})
  precompile_common_headers(tilecalc_arithmetic_${level})
  target_compile_definitions(tilecalc_arithmetic_${level} PRIVATE TILECALC_ARITHMETIC)
  target_compile_options(tilecalc_arithmetic_${level} PRIVATE -march=${level})
  target_link_libraries(tilecalc_arithmetic_${level} PRIVATE tilecalc_options tilecalc_fmt Eigen3::Eigen)
endforeach()

# Usage: add_program(NAME OBJECTS BUILT_IN FOLDER INSTALLED_IN FOLDER)
# Links and installs a program that computes. OBJECTS is an object library, with all but the arithmetic.
function(add_program name objects)
  cmake_parse_arguments(the "" "BUILT_IN;INSTALLED_IN" "" ${ARGN})
  add_executable(${name})
  install(TARGETS ${name} DESTINATION ${the_INSTALLED_IN})
  if(NOT TILECALC_LEVELS)
    target_link_libraries(${name} PRIVATE ${objects})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${the_BUILT_IN})
    return()
  endif()

  file(RELATIVE_PATH levels /${the_INSTALLED_IN} /libexec/tilecalc)
  target_sources(${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib/base/simd/pick_level.cc)
  target_compile_definitions(${name} PRIVATE TILECALC_PROGRAM="${name}" TILECALC_LEVELS_FOLDER="./${levels}")
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${the_INSTALLED_IN})
  foreach(level IN LISTS TILECALC_LEVELS)
    # Of two copies of a template, the linker keeps the first, which should be the one for this level.
    add_executable(${name}-${level} $<TARGET_OBJECTS:tilecalc_arithmetic_${level}>)
    target_link_libraries(${name}-${level} PRIVATE ${objects})
    set_target_properties(${name}-${level} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tilecalc/${level})
    install(TARGETS ${name}-${level} DESTINATION libexec/tilecalc/${level})
    add_dependencies(${name} ${name}-${level})
  endforeach()
endfunction()
