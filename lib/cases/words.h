#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/json/value.h"
#include "lib/model/operator.h"

// A case in words: `Round x=8x1024:fp16 decimals=2`.
namespace tilecalc {

/// Cuts a line at blanks. Single or double quotes keep blanks inside a word.
std::vector<std::string> split_words(std::string_view line);

/// The case as JSON, for the `CaseReader`.
json::Value words_to_json(std::span<const std::string> words, Operators operators);

}  // namespace tilecalc
