set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.69 REQUIRED CONFIG COMPONENTS context)

# Only the kernel's worker links the engine. The rest of the program needs just `launch.h`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(tilecalc_sim STATIC ${sources})
precompile_common_headers(tilecalc_sim)
target_compile_options(tilecalc_sim PRIVATE -fno-math-errno -fno-trapping-math) # so that loops over values vectorise
target_compile_options(tilecalc_sim PRIVATE -fwrapv) # as the device's integers of 64 bits do
target_link_libraries(tilecalc_sim PUBLIC tilecalc_product tilecalc_lib PRIVATE Boost::context)
