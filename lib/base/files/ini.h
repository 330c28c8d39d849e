#pragma once

#include <string_view>

#include "lib/base/json/value.h"

namespace tilecalc {

/// Parses INI text into an object of sections, each an object of integers and strings with their line numbers. Repeated
/// names are all kept, in order. Empty values and lines that are not assignments are skipped.
json::Value parse_ini(std::string_view text);

}  // namespace tilecalc
