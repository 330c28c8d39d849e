embed(built_in_platforms.inc ${PROJECT_SOURCE_DIR}/platforms/ascend*.json)
embed(time_figures.inc ${PROJECT_SOURCE_DIR}/platforms/time/figures.tsv)
embed(time_parts.inc ${PROJECT_SOURCE_DIR}/platforms/time/parts.tsv)
embed(reference_server.inc analysis/run/reference_server.py)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/lib/(sim/|plugin/worker/|plugin/sdk/|base/fmt_library|base/simd/pick_level)")
set_arithmetic_apart(sources)
join_by_folder(sources)
add_library(tilecalc_lib STATIC ${sources})
precompile_common_headers(tilecalc_lib)
target_include_directories(tilecalc_lib PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tilecalc_lib
  PUBLIC tilecalc_options tilecalc_fmt Threads::Threads
  PRIVATE Eigen3::Eigen Iconv::Iconv nlohmann_json::nlohmann_json)

# Only a package builds these two. This puts them under clang-tidy.
add_library(package_sources OBJECT EXCLUDE_FROM_ALL base/fmt_library.cc base/simd/pick_level.cc)
target_compile_definitions(package_sources PRIVATE TILECALC_PROGRAM="tilecalc" TILECALC_LEVELS_FOLDER=".")
target_link_libraries(package_sources PRIVATE tilecalc_options tilecalc_fmt)
