#pragma once

#include <string_view>

#include "lib/base/json/value.h"

namespace tilecalc {

/// Parses a Python literal. Tuples and lists become arrays, dicts objects, and `None` null. `(8)` is read as `(8,)`. An
/// unquoted name is a string, except for `inf`, `nan`, `True` and `False`, which may be in any letter case.
json::Value parse_python_literal(std::string_view text);

}  // namespace tilecalc
