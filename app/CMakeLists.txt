embed(page_style.inc common/page.css)
embed(sweep_script.inc sweep/*.js)
embed(bash_completion.inc completion/tilecalc.bash)
embed(zsh_completion.inc completion/_tilecalc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(tilecalc ${sources})
precompile_common_headers(tilecalc)
target_include_directories(tilecalc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tilecalc PRIVATE tilecalc_product CLI11::CLI11 archive::libedit archive::libutf8proc
  archive::pugixml)
set_source_files_properties(command_line.cc PROPERTIES COMPILE_DEFINITIONS TILECALC_VERSION="${PROJECT_VERSION}")
set_target_properties(tilecalc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(tilecalc tilecalc-worker tilecalc-kernel-worker)
