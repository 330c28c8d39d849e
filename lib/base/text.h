#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc {

inline constexpr size_t kNowhere = std::string_view::npos;

using Names = std::vector<std::string_view>;

/// Returns the `name` member of each entry of a table.
template <class Table>
Names names_of(const Table& table) {
  Names names;
  for (const auto& entry : table) names.emplace_back(entry.name);
  return names;
}

/// Finds the position of the entry whose `name` member equals `name`.
template <class Table>
std::optional<size_t> index_of(const Table& table, std::string_view name) {
  for (size_t index = 0; index < table.size(); ++index) {
    if (table[index].name == name) return index;
  }
  return std::nullopt;
}

/// Returns the name at `position`, or an empty view if that is out of range.
inline std::string_view name_at(const Names& names, int64_t position) {
  return position >= 0 && position < std::ssize(names) ? names[position] : "";
}

template <class Pieces, class TextOf = std::identity>
std::string join(const Pieces& pieces, std::string_view separator, TextOf text_of = {}) {
  std::string joined;
  std::string_view before;
  for (const auto& piece : pieces) {
    joined.append(before).append(text_of(piece));
    before = separator;
  }
  return joined;
}

template <class Numbers>
std::string join_numbers(const Numbers& numbers, std::string_view separator) {
  return join(numbers, separator, [](auto number) { return std::to_string(number); });
}

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// Strips one pair of [] or () that encloses the whole text, and trims the rest. Other text is returned as is.
std::string_view without_brackets(std::string_view text);

/// Splits at each of the characters in `separators`, and keeps empty pieces.
Names split(std::string_view text, std::string_view separators);

/// The same, without the empty pieces.
Names split_words(std::string_view text, std::string_view separators);

/// Splits at each newline. The last line need not end in one.
Names lines_of(std::string_view text);

/// Converts a name as CANN does for an operator's kernel: `AvgPool3DGrad` gives `avg_pool3_d_grad`.
std::string snake_case(std::string_view text);

/// Prepares a name for comparison: it becomes lower case, and loses its spaces, dashes and underscores.
std::string fold_name(std::string_view name);

/// Like `fold_name`, but keeps only ASCII letters and digits, as an editor or input method may add other marks.
std::string letters_and_digits(std::string_view name);

/// Removes `prefix` if `text` starts with it, and returns whether it did.
bool drop_prefix(std::string_view& text, std::string_view prefix);

/// Returns the length of the UTF-8 character that `text` starts with, or 0 if it is malformed.
size_t utf8_length(std::string_view text);

/// Escapes control characters and malformed UTF-8, so that a user's text stays on one line.
std::string printable(std::string_view text);

/// Quotes a user's text for a message, and shortens it if it is long. A character that only looks like ASCII is named.
std::string in_quotes(std::string_view text);

/// Quotes `text`, if need be, so that a POSIX shell reads it as one argument.
std::string shell_quoted(std::string_view text);

/// Returns the name in `known` that is spelt most like `name`. `known` must not be empty.
std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known);

/// Builds a message such as "unknown type 'flaot16'; the nearest is 'float16'".
std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known);

/// Formats a count with its noun, as in "1 core" or "2 cores".
std::string count_of(int64_t count, std::string_view noun);

}  // namespace tilecalc
