#pragma once

#include <cstdint>
#include <string>

#include "lib/base/json/value.h"

namespace tilecalc::json {

/// Whether a space follows each comma and colon.
enum class Spacing : uint8_t { kTight, kWide };

/// One line of JSON. A float is the shortest decimal that reads back to it, or "nan", "inf" or "-inf".
std::string to_line(const Value& value, Spacing spacing = Spacing::kTight);

/// As `to_line`, but a string stands without quotes and null is empty. It holds no tab and no line feed.
std::string to_bare_text(const Value& value);

}  // namespace tilecalc::json
