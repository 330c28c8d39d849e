# A package must run on any x86-64 machine, and still use AVX2 or AVX-512. Eigen's code for two instruction sets cannot
# share a binary, so the arithmetic is built as a shared library for each, and glibc's loader chooses by its folder.
if(TILECALC_PORTABLE AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  set(TILECALC_LEVELS x86-64 x86-64-v3 x86-64-v4)
endif()

# Takes out of the named list the sources that loop over a tensor's values, if they are to be built apart.
function(set_arithmetic_apart list_name)
  if(NOT TILECALC_LEVELS)
    return()
  endif()
  foreach(source IN LISTS ${list_name})
    file(STRINGS ${source} uses_vectors REGEX "^#include \"lib/simd/lanes.h\"")
    if(uses_vectors OR source MATCHES "/(reference|lib/run/[a-z_]+)\\.cc$")
      list(REMOVE_ITEM ${list_name} ${source})
      set_property(GLOBAL APPEND PROPERTY tilecalc_arithmetic ${source})
    endif()
  endforeach()
  set(${list_name} ${${list_name}} PARENT_SCOPE)
endfunction()

# Makes tilecalc_product, which is all but the command line.
function(add_product_library)
  add_library(tilecalc_product INTERFACE)
  get_property(sources GLOBAL PROPERTY tilecalc_arithmetic)
  foreach(level IN LISTS TILECALC_LEVELS)
    set(target tilecalc_arithmetic_${level})
    add_library(${target} SHARED ${sources})
    precompile_common_headers(${target})
    target_link_libraries(${target} PRIVATE tilecalc_options fmt::fmt Eigen3::Eigen)
    target_compile_options(${target} PRIVATE -march=${level} -fno-semantic-interposition -fvisibility-inlines-hidden)
    # Otherwise the program's own copy of a template, built for any machine, would stand in for the library's.
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic-functions)
    set(folder lib/tilecalc/glibc-hwcaps/${level})
    if(level STREQUAL x86-64)
      set(folder lib/tilecalc)
      # First, so that the linker takes from the archives what the library needs of them.
      target_link_libraries(tilecalc_product INTERFACE ${target})
    endif()
    set_target_properties(${target} PROPERTIES
      OUTPUT_NAME tilecalc-arithmetic LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    add_dependencies(tilecalc_product ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  endforeach()
  target_link_libraries(tilecalc_product INTERFACE tilecalc_ops)
endfunction()
