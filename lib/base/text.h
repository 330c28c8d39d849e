#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc {

using Names = std::vector<std::string_view>;

/// The `name` of each entry of a table.
template <class Table>
Names names_of(const Table& table) {
  Names names;
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// The position of the entry with exactly this `name`.
template <class Table>
std::optional<size_t> index_of(const Table& table, std::string_view name) {
  for (size_t index = 0; index < table.size(); ++index) {
    if (table[index].name == name) return index;
  }
  return std::nullopt;
}

/// Empty if the list has no such position.
inline std::string_view name_at(const Names& names, int64_t position) {
  return position >= 0 && position < std::ssize(names) ? names[position] : "";
}

template <class Pieces>
std::string join(const Pieces& pieces, std::string_view separator) {
  std::string joined;
  std::string_view before;
  for (const auto& piece : pieces) {
    joined.append(before).append(piece);
    before = separator;
  }
  return joined;
}

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// What stands inside [] or () that enclose the whole text, trimmed. Any other text is kept.
std::string_view without_brackets(std::string_view text);

/// Cuts at each of the characters in `separators`, and keeps empty pieces.
Names split(std::string_view text, std::string_view separators);

/// Lower case without spaces, dashes and underscores: the form in which names are compared.
std::string fold_name(std::string_view name);

/// The same without any mark, for a name that a word processor or an input method may have touched.
std::string letters_and_digits(std::string_view name);

/// Removes `prefix` if `text` starts with it.
bool drop_prefix(std::string_view& text, std::string_view prefix);

/// The length of the UTF-8 character that `text` starts with, or 0 if it is malformed.
size_t utf8_length(std::string_view text);

/// A user's text with control characters and malformed UTF-8 escaped, so that it stays on its line.
std::string printable(std::string_view text);

/// A user's text in quotes for a message, cut short if it is long.
std::string in_quotes(std::string_view text);

/// One word of a POSIX shell command.
std::string shell_quoted(std::string_view text);

/// `known` is not empty.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known);

/// "unknown type 'flaot16'; the nearest is 'float16'"
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

/// "1 core", "2 cores"
std::string count_of(int64_t count, std::string_view noun);

}  // namespace tilecalc
