#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "app/common/sheet.h"
#include "lib/base/json/value.h"

namespace tilecalc::app {

/// Stays text in an element, and in an attribute in double quotes.
std::string html_text(std::string_view text);

/// An element that holds the value for the page's script, and that no text in the value can end.
std::string json_element(const json::Value& value);

std::string facts_html(const Facts& facts);

/// The class of one of the style sheet's colours, which repeat.
std::string colour_class(int64_t index);

}  // namespace tilecalc::app
