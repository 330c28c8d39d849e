# Compiles through ccache if it is installed, so that a fresh clone in any folder reuses what an earlier one compiled.
find_program(TILECALC_CCACHE ccache)
if(TILECALC_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # ccache hashes the text of -march=native, and not what it means on this processor.
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -march=native -dM -E -x c++ /dev/null OUTPUT_VARIABLE macros ERROR_QUIET)
  string(MD5 processor "${macros}")
  set(CMAKE_CXX_COMPILER_LAUNCHER env
    CCACHE_NAMESPACE=tilecalc-${processor}
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 # the clone's path is no part of the key
    CCACHE_DEPEND=1 # a miss does not preprocess the source a second time
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_ctime,include_file_mtime # for precompiled headers
    ${TILECALC_CCACHE})
endif()
