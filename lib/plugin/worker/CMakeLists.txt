pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)

set(debug_info ${CMAKE_CURRENT_SOURCE_DIR}/debug_info.cc ${CMAKE_CURRENT_SOURCE_DIR}/dwarf_types.cc)
add_library(tilecalc_debug_info STATIC ${debug_info})
target_link_libraries(tilecalc_debug_info PUBLIC tilecalc_lib PkgConfig::libdw ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM sources ${debug_info})
add_executable(tilecalc-worker ${sources})
target_link_libraries(tilecalc-worker PRIVATE tilecalc_debug_info)

file(GLOB sources CONFIGURE_DEPENDS kernel/*.cc)
add_executable(tilecalc-kernel-worker ${sources})
target_link_libraries(tilecalc-kernel-worker PRIVATE tilecalc_sim tilecalc_debug_info)

set_target_properties(tilecalc-worker tilecalc-kernel-worker
  PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tilecalc)
