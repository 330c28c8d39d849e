# What `tilecalc import` compiles a unit test against. It is laid out in the build folder as it is when installed.
set(staged ${PROJECT_BINARY_DIR}/share/tilecalc/unit_test)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.cc)
foreach(file IN LISTS files)
  configure_file(${file} ${staged}/${file} COPYONLY)
endforeach()

# The runtime is compiled as one source, because most of each file's time goes into the same templates.
file(GLOB runtime CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} runtime/*.cc)
list(TRANSFORM runtime REPLACE "(.+)" "#include \"\\1\"\n" OUTPUT_VARIABLE lines)
string(CONCAT text ${lines})
file(CONFIGURE OUTPUT ${staged}/runtime.cc CONTENT "${text}")
foreach(header current_case.h json.h)
  file(CONFIGURE OUTPUT ${staged}/include/tilecalc/runtime/${header}
    CONTENT "#include \"../../../../host_api/runtime/${header}\"\n")
endforeach()

# Makes a header at each of the PATHS that includes what it GIVES, and opens the namespaces that it USES.
function(test_headers)
  cmake_parse_arguments(the "" "" "GIVES;USES;PATHS" ${ARGN})
  set(text "// Stands for the header of this name.\n")
  foreach(header IN LISTS the_GIVES)
    string(APPEND text "#include \"tilecalc/unit_test/${header}\"\n")
  endforeach()
  foreach(name IN LISTS the_USES)
    string(APPEND text "using namespace ${name};\n")
  endforeach()
  foreach(path IN LISTS the_PATHS)
    file(CONFIGURE OUTPUT ${staged}/include/${path} CONTENT "${text}")
  endforeach()
endfunction()

test_headers(GIVES tests.h PATHS gtest/gtest.h gmock/gmock.h)
test_headers(GIVES fakers.h PATHS base/registry/op_impl_space_registry_v2.h)
foreach(folder . common tests/ut/common)
  test_headers(GIVES any_value.h PATHS ${folder}/any_value.h)
  test_headers(GIVES parameters.h PATHS ${folder}/tiling_context_faker.h ${folder}/kernel_run_context_facker.h
    ${folder}/kernel_run_context_faker.h ${folder}/tiling_parse_context_faker.h ${folder}/kernel_run_context_holder.h
    ${folder}/op_impl_registry.h ${folder}/array_ops.h ${folder}/infershape_context_faker.h)
  test_headers(GIVES executor.h USES std PATHS ${folder}/tiling_case_executor.h ${folder}/infershape_case_executor.h)
  test_headers(GIVES hardware_info.h USES std PATHS ${folder}/test_cube_util.h)
  test_headers(GIVES parameters.h USES std ge PATHS ${folder}/ut_op_util.h ${folder}/ut_op_common.h)
endforeach()

# Nothing links this. It puts the runtime, and the unit tests among the examples and fixtures, under the warnings and clang-tidy.
if(TILECALC_TESTS)
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.cpp ${PROJECT_SOURCE_DIR}/test/*.cpp)
  list(FILTER tests INCLUDE REGEX "/tests/ut/")
  add_library(unit_test_runtime OBJECT ${runtime} ${tests})
  set_target_properties(unit_test_runtime PROPERTIES CXX_STANDARD 17)
  target_include_directories(unit_test_runtime PRIVATE
    include ${staged}/include ${PROJECT_BINARY_DIR}/share/tilecalc/host_api/include)
  target_compile_definitions(unit_test_runtime PRIVATE TILECALC_KEEPS_ACCESS_CONTROL)
  target_compile_options(unit_test_runtime PRIVATE -O0 -Wall -Wextra -Wshadow $<$<BOOL:${TILECALC_WERROR}>:-Werror>)
endif()
