if(NOT TILECALC_TESTS AND NOT TILECALC_FUZZ)
  return()
endif()

# The tests drive the same targets with seeded mutations.
add_library(tilecalc_fuzz_targets STATIC edits.cc targets.cc tiling.cc)
target_link_libraries(tilecalc_fuzz_targets PUBLIC tilecalc_ops)
add_library(tilecalc_fuzz_main OBJECT main.cc)
target_link_libraries(tilecalc_fuzz_main PUBLIC tilecalc_fuzz_targets)

if(TILECALC_FUZZ)
  add_executable(fuzzers $<TARGET_OBJECTS:tilecalc_fuzz_main>)
  target_link_libraries(fuzzers PRIVATE tilecalc_fuzz_targets)
  target_link_options(fuzzers PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzzers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
