#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/catalogue.h"

// Shorthand is a case written as command-line arguments: `Round x=8x1024:fp16 decimals=2`.
namespace tilecalc {

/// A name for which a sweep substitutes values.
struct Variable {
  std::string_view name;
  std::string_view first_value;  // shows whether a `:NAME` suffix is a dtype or a format
};

using Variables = std::span<const Variable>;

/// Splits a line at blanks. Single or double quotes keep blanks inside an argument.
std::vector<std::string> split_arguments(std::string_view line);

/// Converts shorthand to the JSON that `CaseReader` reads. A variable stays in the JSON as a string.
json::Value shorthand_to_json(std::span<const std::string> arguments, const Catalogue& operators,
                              Variables variables = {});

/// Parses the text that follows the attribute's equals sign.
AttributeValue attribute_from_argument(const std::string& text, const AttributeParameter& attribute);

/// Guesses the type of an undeclared attribute: `2` is an integer, `2.0` a float, and `1,2` or `[1]` a list.
json::Value value_of_argument(std::string_view text);

/// Returns every name that can come before an equals sign.
Names argument_names(const Signature& signature);

}  // namespace tilecalc
