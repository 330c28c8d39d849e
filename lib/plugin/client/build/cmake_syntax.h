#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// As much of CMake's language as it takes to read what a project says about its host sources. CMake itself cannot be
// run, because those projects refuse to configure without the toolkit.
namespace tilecalc::cmake {

using Words = std::vector<std::string>;
using Variables = std::map<std::string, std::string, std::less<>>;

struct Argument {
  std::string text;
  bool is_quoted = false;
};

struct Command {
  std::string name;  // in lower case
  std::vector<Argument> arguments;
};

/// Accepts any text. What is not a command is passed over.
std::vector<Command> parse(std::string_view text);

/// Replaces variables and generator expressions, and splits lists. What is not known is empty, or false.
Words expand(const Command& command, const Variables& variables);

/// Evaluates the words of an `if`. No target exists, and a test that is not known is false.
bool holds(std::span<const std::string> condition, const Variables& variables);

}  // namespace tilecalc::cmake
