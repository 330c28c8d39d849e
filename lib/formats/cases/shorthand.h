#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

// A case in words: `Round x=8x1024:fp16 decimals=2`.
namespace tilecalc {

/// A name that a sweep gives values.
struct Variable {
  std::string_view name;
  std::string_view first_value;  // tells a type from a format
};

using Variables = std::span<const Variable>;

/// Cuts a line at blanks. Single or double quotes keep blanks inside a word.
std::vector<std::string> split_arguments(std::string_view line);

/// The case as JSON, for the `CaseReader`. A variable stays in it as a string.
json::Value shorthand_to_json(std::span<const std::string> words, const Catalogue& operators, Variables variables = {});

/// From what follows the attribute's equals sign.
AttributeValue attribute_from_argument(const std::string& text, const AttributeParameter& attribute);

/// For an attribute that nothing declares: `2` is an integer, `2.0` a float, and `1,2` or `[1]` a list.
json::Value value_of_argument(std::string_view text);

/// All that can stand before an equals sign.
Names argument_names(const Signature& signature);

}  // namespace tilecalc
