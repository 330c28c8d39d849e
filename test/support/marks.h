#pragma once

#include <cstdint>
#include <string_view>

namespace tilecalc::test {

/// Returns the line whose comment has "@MARK", in a file below `test/sim/kernels/`, or 0 if there is none.
int64_t line_marked(std::string_view file, std::string_view mark);

}  // namespace tilecalc::test
