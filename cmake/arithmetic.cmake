# A package must run on any x86-64 machine, and still use AVX2 or AVX-512. Eigen's code for two instruction sets cannot
# share a binary, so the arithmetic is built as a shared library for each, and glibc's loader chooses by its folder.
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

# Marks the arithmetic sources in the named list, and takes them out of it if they are built as shared libraries.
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

# Makes tilecalc_product, which is all but the command line.
function(add_product_library)
  add_library(tilecalc_product INTERFACE)
  foreach(level IN LISTS TILECALC_LEVELS)
    set(target tilecalc_arithmetic_${level})
    add_library(${target} SHARED ${TILECALC_ARITHMETIC_SOURCES})
    target_compile_definitions(${target} PRIVATE TILECALC_ARITHMETIC)
    precompile_common_headers(${target})
    target_link_libraries(${target} PRIVATE tilecalc_options fmt::fmt Eigen3::Eigen)
    target_compile_options(${target} PRIVATE -march=${level} -fno-semantic-interposition -fvisibility-inlines-hidden)
    # Otherwise the program's own copy of a template, built for any machine, would stand in for the library's.
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic-functions)
    set(folder lib/tilecalc/glibc-hwcaps/${level})
    if(level STREQUAL x86-64)
      set(folder lib/tilecalc)
      # It comes before the archives, so that the linker takes from them what it needs. Nothing has used it by then.
      target_link_libraries(tilecalc_product INTERFACE -Wl,--push-state,--no-as-needed ${target} -Wl,--pop-state)
    endif()
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME tilecalc-arithmetic LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_dependencies(tilecalc_product ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  endforeach()
  target_link_libraries(tilecalc_product INTERFACE tilecalc_ops)
endfunction()
