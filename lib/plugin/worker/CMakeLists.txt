pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw libelf)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(tilecalc-worker ${sources})
target_link_libraries(tilecalc-worker PRIVATE tilecalc_lib PkgConfig::libdw ${CMAKE_DL_LIBS})
set_target_properties(tilecalc-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tilecalc)
