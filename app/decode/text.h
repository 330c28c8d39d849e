#pragma once

#include <string>

#include "app/common/sheet.h"
#include "lib/analysis/decode/decoding.h"

namespace tilecalc::app {

/// For a person. `row` is its `decoding_json`. `place` stands before the heading, and `verdict` comes last.
std::string decoding_text(const Decoding& decoding, json::Value row, WordForm form, std::string_view place,
                          const Facts& verdict, const Console& console);

}  // namespace tilecalc::app
