# Parsing the standard library takes about a third of the build. Further arguments are further headers.
function(precompile_common_headers target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <cmath> <filesystem> <functional> <map> <memory> <optional> <span> <string> <variant> <vector>
    ${PROJECT_SOURCE_DIR}/lib/base/format.h ${ARGN})
endfunction()
