#pragma once

#include <cstdint>
#include <string>

#include "lib/base/json/value.h"

namespace tilecalc::json {

/// `kWide` puts a space after each comma and colon.
enum class Spacing : uint8_t { kTight, kWide };

/// Writes one line of JSON. A float is the shortest decimal that reads back exactly, or "nan", "inf" or "-inf".
std::string to_line(const Value& value, Spacing spacing = Spacing::kTight);

/// Works like `to_line`, but a string has no quotes and null is empty. The result has no tab or line feed.
std::string to_bare_text(const Value& value);

}  // namespace tilecalc::json
