file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(tilecalc_ops STATIC ${sources})
target_link_libraries(tilecalc_ops PUBLIC tilecalc_lib PRIVATE Eigen3::Eigen)
