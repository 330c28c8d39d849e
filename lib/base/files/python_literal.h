#pragma once

#include <string_view>

#include "lib/base/json/value.h"

namespace tilecalc {

/// Tuples and lists become arrays, dicts objects and `None` null. Round brackets always make an array, so `(8)` is
/// `(8,)`. A bare word is a string, but for `inf`, `nan` and the truth values, which may be in any letter case.
json::Value parse_python_literal(std::string_view text);

}  // namespace tilecalc
