# Each source would instantiate the same templates again, which is half of the build. So the sources of a folder are
# compiled as one, and their private helpers need names of their own. CMake's UNITY_BUILD does the same, but writes
# absolute paths, so that ccache misses in every other clone.
#
# Usage: join_by_folder(LIST [APART REGEX])
# Replaces the sources in the named list with one for each folder. Those that match, or have flags of their own, stay.
function(join_by_folder list_name)
  if(NOT TILECALC_UNITY)
    return()
  endif()
  cmake_parse_arguments(the "" APART "" ${ARGN})
  set(joined "")
  set(folders "")
  foreach(source IN LISTS ${list_name})
    get_source_file_property(definitions ${source} COMPILE_DEFINITIONS)
    if(definitions OR (the_APART AND source MATCHES "${the_APART}"))
      list(APPEND joined ${source})
      continue()
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    cmake_path(GET source PARENT_PATH folder)
    list(APPEND folders ${folder})
    string(APPEND text_of_${folder} "#include \"${source}\"\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/unity/${folder}.cc CONTENT "${text_of_${folder}}")
    # g++ takes each joined source for a header, in which a private type would be a mistake.
    set_source_files_properties(${PROJECT_BINARY_DIR}/unity/${folder}.cc PROPERTIES
      COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    list(APPEND joined ${PROJECT_BINARY_DIR}/unity/${folder}.cc)
  endforeach()
  set(${list_name} ${joined} PARENT_SCOPE)
endfunction()
