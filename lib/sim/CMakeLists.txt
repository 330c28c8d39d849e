# Only the kernel's worker links the engine. The rest of the program needs just `launch.h`.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
join_by_folder(sources)
add_library(tilecalc_sim STATIC ${sources})
precompile_common_headers(tilecalc_sim)
target_compile_options(tilecalc_sim PRIVATE -fno-math-errno -fno-trapping-math) # so that loops over values vectorise
target_compile_options(tilecalc_sim PRIVATE -fwrapv) # as the device's integers of 64 bits do
target_link_libraries(tilecalc_sim PUBLIC tilecalc_lib Boost::context)
