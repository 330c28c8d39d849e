file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
set_arithmetic_apart(sources)
join_by_folder(sources APART "/ops/(round|[^/]+/strategies)/") # each strategy gives its parts the same names
add_library(tilecalc_ops STATIC ${sources})
precompile_common_headers(tilecalc_ops)
target_link_libraries(tilecalc_ops PUBLIC tilecalc_lib PRIVATE Eigen3::Eigen)
