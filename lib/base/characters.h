#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

// Characters that are not what they seem: bytes of another encoding, and marks that look like ASCII.
namespace tilecalc {

inline constexpr std::string_view kNotUtf8 = "the text is not in UTF-8; save the file as UTF-8";

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// Counts the characters of UTF-8 text.
size_t count_characters(std::string_view text);

/// A character that an input method or a word processor puts in place of an ASCII one.
struct Lookalike {
  char32_t code;
  std::string_view name;  // with its article
  char ascii;             // NUL if it stands for nothing
};

/// Identifies the character that `text` starts with.
std::optional<Lookalike> leading_lookalike(std::string_view text);
std::optional<Lookalike> first_lookalike(std::string_view text);

/// Gives text such as "a full-width comma (U+FF0C) in place of ','".
std::string to_text(const Lookalike& lookalike);

}  // namespace tilecalc
