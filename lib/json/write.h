#pragma once

#include <string>

#include "lib/json/value.h"

namespace tilecalc::json {

/// One line of JSON. A float is the shortest decimal that reads back to it, or "nan", "inf" or "-inf".
std::string to_line(const Value& value);

/// As `to_line`, but a string stands without quotes and null is empty. It holds no tab and no line feed.
std::string to_bare_text(const Value& value);

}  // namespace tilecalc::json
