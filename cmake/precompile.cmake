# Parsing the standard library takes about a third of the build. Further arguments are further headers. Give each in <> or
# in quotes: otherwise CMake writes its absolute path, and ccache then misses in every other clone.
function(precompile_common_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <mutex> <optional> <set> <span>
    <string> <variant> <vector>
    [["lib/base/format.h"]] ${ARGN})
endfunction()
