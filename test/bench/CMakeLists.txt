add_executable(bench_copy EXCLUDE_FROM_ALL copy.cc)
target_link_libraries(bench_copy PRIVATE tilecalc_lib)
add_executable(bench_empty EXCLUDE_FROM_ALL empty.cc)
set_target_properties(bench_copy bench_empty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
