find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cc support/*.cc)
add_executable(tilecalc_tests ${sources})
precompile_common_headers(tilecalc_tests [["test/support/catch.h"]])
set_source_files_properties(support/main.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(base/simd_test.cc PROPERTIES COMPILE_DEFINITIONS TILECALC_ARITHMETIC)
target_link_libraries(tilecalc_tests PRIVATE Eigen3::Eigen tilecalc_fuzz_targets tilecalc_ops tilecalc_sim
  Catch2::Catch2)
# One source alone knows these paths, so that ccache can share the others between clones.
find_program(TILECALC_SCHEMA_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin DOC "A Python that has jsonschema, NumPy, pandas and pytest")
set_property(SOURCE support/sandbox.cc PROPERTY COMPILE_DEFINITIONS TILECALC_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  TILECALC_BINARY_DIR="${PROJECT_BINARY_DIR}" TILECALC_PYTHON="${TILECALC_SCHEMA_PYTHON}")
# Optimising Catch2's macros doubles the time to compile them, and the code under test is optimised anyway.
target_compile_options(tilecalc_tests PRIVATE -O0)
add_dependencies(tilecalc_tests tilecalc)
catch_discover_tests(tilecalc_tests PROPERTIES TIMEOUT 600)

add_test(NAME "the examples and real output keep to the schemas"
  COMMAND ${TILECALC_SCHEMA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/project/schemas.py $<TARGET_FILE:tilecalc>)
set_tests_properties("the examples and real output keep to the schemas"
  PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)

add_test(NAME "the Python module and its page work"
  COMMAND ${TILECALC_SCHEMA_PYTHON} -B -m pytest -q -p no:cacheprovider test/python
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties("the Python module and its page work" PROPERTIES TIMEOUT 600 ENVIRONMENT
  "TILECALC=${PROJECT_BINARY_DIR}/tilecalc;PYTHONPATH=${PROJECT_SOURCE_DIR}/python;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

add_test(NAME "the fit of the time model finds known figures"
  COMMAND ${TILECALC_SCHEMA_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/timing/fit_test.py $<TARGET_FILE:replay_timings>)

set(TILECALC_TORCH_PYTHON "" CACHE FILEPATH "A Python that has torchvision, to test the example script with")
if(TILECALC_TORCH_PYTHON)
  add_test(NAME "the cases made from torchvision's arguments pass"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/project/torchvision_case.sh $<TARGET_FILE:tilecalc> ${TILECALC_TORCH_PYTHON})
endif()

set(TILECALC_CHROMIUM "" CACHE FILEPATH "Chromium, to test the HTML pages in")
if(TILECALC_CHROMIUM)
  add_test(NAME "the pages work in a browser" COMMAND tilecalc_tests [browser])
  set_tests_properties("the pages work in a browser" PROPERTIES ENVIRONMENT CHROMIUM=${TILECALC_CHROMIUM} TIMEOUT 600)
endif()

# The whole sets of vectors are too large to commit, and some may not be. They are run where they are at hand.
set(TILECALC_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "The folder that holds the whole sets of vectors")
if(EXISTS ${TILECALC_SHARED}/vectors)
  add_test(NAME "the whole sets of vectors and the golden samples pass"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ops/whole_sets.sh $<TARGET_FILE:tilecalc> ${TILECALC_SHARED})
  set_tests_properties("the whole sets of vectors and the golden samples pass"
    PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
  add_test(NAME "the sample files of CANN's tools are read"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/formats/samples.sh $<TARGET_FILE:tilecalc> ${TILECALC_SHARED})
endif()
