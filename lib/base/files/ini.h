#pragma once

#include <string_view>

#include "lib/base/json/value.h"

namespace tilecalc {

/// An object of sections, each an object of integers and strings that know their lines. Repeated names are all kept, in
/// order. Empty values and lines that are not assignments are passed over, and a line counts up to about 200
/// characters.
json::Value parse_ini(std::string_view text);

}  // namespace tilecalc
