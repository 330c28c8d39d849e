#pragma once

#include <cctype>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lib/plugin/client/build/paths.h"

// What can be told from the text of a C++ source, without a compiler.
namespace tilecalc {

/// Returns a file's text, or nothing if it cannot be read. If that matters, the compiler will say so.
std::string text_of(const Path& file);

std::string without_comments_and_strings(std::string_view text);

/// The same, with spaces in their place, so that each position stays.
std::string with_blank_comments_and_strings(std::string_view text);

/// Returns a file's text without its comments and strings.
std::string code_of(const Path& file);

inline bool is_name_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; }

/// Returns the position of `word` from `start` on, where it is not part of a longer name.
size_t find_word(std::string_view text, std::string_view word, size_t start = 0);
inline bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word) != std::string_view::npos;
}

/// Returns the arguments of each call of a function or macro of this name, up to their first closing bracket.
std::set<std::string> calls_in(std::string_view code, std::string_view name);

/// Returns the operators for which the code has a definition or a tiling function.
std::set<std::string> operators_in(std::string_view code);

/// Returns true if the name, followed by parameters, leads to a body somewhere.
bool defines_function(std::string_view text, std::string_view name);

struct Include {
  std::string name;
  bool is_quoted;
};

/// Returns the includes, and unless `is_for_device`, leaves out those that only the device's compiler reaches.
std::vector<Include> includes_in(std::string_view text, bool is_for_device = false);

/// Returns the macro that guards a header against a second reading, or nothing.
std::string guard_of(std::string_view text);

}  // namespace tilecalc
