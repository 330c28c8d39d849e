# What both workers use.
set(shared debug_info.cc dwarf_types.cc memory_limit.cc printing.cc)
list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(tilecalc_workers STATIC ${shared})
target_link_libraries(tilecalc_workers PUBLIC tilecalc_lib tilecalc_libdw ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cc)
list(REMOVE_ITEM sources ${shared})
join_by_folder(sources)
add_executable(tilecalc-worker ${sources})
target_link_libraries(tilecalc-worker PRIVATE tilecalc_workers)
set_target_properties(tilecalc-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tilecalc)
install(TARGETS tilecalc-worker DESTINATION libexec/tilecalc)

file(GLOB sources CONFIGURE_DEPENDS kernel/*.cc)
join_by_folder(sources)
add_library(tilecalc_kernel_worker OBJECT ${sources})
target_link_libraries(tilecalc_kernel_worker PUBLIC tilecalc_sim tilecalc_workers)
add_program(tilecalc-kernel-worker tilecalc_kernel_worker BUILT_IN libexec/tilecalc INSTALLED_IN libexec/tilecalc)
