#include "lib/base/text.h"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

#include "lib/base/characters.h"
#include "lib/base/format.h"

namespace tilecalc {
namespace {

constexpr size_t kLongestQuote = 80;

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t best = std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)});
      diagonal = std::exchange(row[i], best);
    }
  }
  return row.back();
}

/// Works like `edit_distance`, but omitting a name's start or end is cheap: '910B5' is near 'Ascend910B1'.
size_t typo_distance(std::string_view typed, std::string_view known) {
  constexpr size_t kEditCost = 8;
  size_t best = kEditCost * edit_distance(typed, known);
  if (typed.size() >= 2 && typed.size() < known.size()) {
    const size_t left_out = known.size() - typed.size();
    const size_t edits =
        std::min(edit_distance(typed, known.substr(left_out)), edit_distance(typed, known.substr(0, typed.size())));
    best = std::min(best, (kEditCost * (edits + 1)) + left_out);
  }
  return best;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string_view without_brackets(std::string_view text) {
  const bool bracketed =
      (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('(') && text.ends_with(')'));
  return bracketed ? trim(text.substr(1, text.size() - 2)) : text;
}

Names split(std::string_view text, std::string_view separators) {
  Names pieces;
  while (true) {
    const size_t end = text.find_first_of(separators);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

Names split_words(std::string_view text, std::string_view separators) {
  Names words = split(text, separators);
  std::erase(words, "");
  return words;
}

Names lines_of(std::string_view text) {
  Names lines = split(text, "\n");
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

std::string snake_case(std::string_view text) {
  const auto is_upper = [](char letter) { return 'A' <= letter && letter <= 'Z'; };
  std::string name;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool ends_capitals = at + 1 < text.size() && !is_upper(text[at + 1]);
    if (at > 0 && is_upper(text[at]) && (!is_upper(text[at - 1]) || ends_capitals)) name += '_';
    name += text[at];
  }
  return lower_case(name);
}

std::string fold_name(std::string_view name) {
  std::string folded = lower_case(name);
  std::erase_if(folded, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
  return folded;
}

std::string letters_and_digits(std::string_view name) {
  std::string kept = lower_case(name);
  std::erase_if(kept, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return kept;
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

size_t utf8_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  // The second byte's range rules out overlong forms, surrogates and code points past U+10FFFF.
  if ((lead == 0xE0 && byte(1) < 0xA0) || (lead == 0xED && byte(1) > 0x9F)) return 0;
  if ((lead == 0xF0 && byte(1) < 0x90) || (lead == 0xF4 && byte(1) > 0x8F)) return 0;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  for (size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const auto byte = static_cast<unsigned char>(text.front());
    const size_t length = utf8_length(text);
    if (byte == '\n') {
      shown += "\\n";
    } else if (byte == '\t') {
      shown += "\\t";
    } else if (length == 0 || std::iscntrl(byte) != 0) {
      shown += fmt::format("\\x{:02x}", byte);
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return shown;
}

std::string in_quotes(std::string_view text) {
  const auto lookalike = first_lookalike(text);
  return fmt::format("'{}{}'{}", printable(text.substr(0, kLongestQuote)), text.size() > kLongestQuote ? "..." : "",
                     lookalike ? fmt::format(" [with {}]", to_text(*lookalike)) : "");
}

std::string shell_quoted(std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("=,:._-+/@").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return fmt::format("'{}'", join(split(text, "'"), "'\\''"));
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known) {
  const std::string typed = lower_case(name.substr(0, kLongestQuote));
  return std::ranges::min(known, {}, [&](std::string_view other) { return typo_distance(typed, lower_case(other)); });
}

std::string unknown_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return fmt::format("unknown {} {}; there are none", kind, in_quotes(name));
  return fmt::format("unknown {} {}; the nearest is '{}'", kind, in_quotes(name), nearest_name(name, known));
}

std::string count_of(int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace tilecalc
