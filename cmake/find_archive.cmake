# Makes archive::MODULE of a pkg-config module, with each of its libraries static where the system has it so.
# Loading a shared library adds to every call of the program, and most calls use none of these.
function(find_archive module)
  pkg_check_modules(${module} REQUIRED ${module})
  add_library(archive::${module} INTERFACE IMPORTED)
  target_include_directories(archive::${module} INTERFACE ${${module}_INCLUDE_DIRS})
  foreach(name IN LISTS ${module}_STATIC_LIBRARIES)
    find_library(ARCHIVE_${name} NAMES lib${name}.a ${name} HINTS ${${module}_STATIC_LIBRARY_DIRS} REQUIRED)
    target_link_libraries(archive::${module} INTERFACE ${ARCHIVE_${name}})
  endforeach()
endfunction()
