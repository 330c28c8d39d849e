embed(page_style.inc html/page.css)
embed(sweep_script.inc sweep/page.js)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(tilecalc ${sources})
target_include_directories(tilecalc PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(tilecalc PRIVATE tilecalc_ops CLI11::CLI11 PkgConfig::libedit pugixml::pugixml)
set_source_files_properties(command_line.cc PROPERTIES COMPILE_DEFINITIONS TILECALC_VERSION="${PROJECT_VERSION}")
set_target_properties(tilecalc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
