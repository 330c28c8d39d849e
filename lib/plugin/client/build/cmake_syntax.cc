#include "lib/plugin/client/build/cmake_syntax.h"

#include <algorithm>
#include <utility>

#include "lib/base/files/file.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/text.h"

namespace tilecalc::cmake {
namespace {

constexpr size_t kLongestValue = 1 << 16;  // a variable that doubles itself must not fill the memory

void skip_past(std::string_view& text, std::string_view end) {
  const size_t at = text.find(end);
  text.remove_prefix(at == kNowhere ? text.size() : at + end.size());
}

/// Takes the next word, quoted text or bracket. At the end of the text, it is empty and not quoted.
Argument take_token(std::string_view& text) {
  for (text = trim(text); text.starts_with('#'); text = trim(text)) {
    skip_past(text, text.starts_with("#[[") ? "]]" : "\n");
  }
  if (text.starts_with('(') || text.starts_with(')')) {
    return {.text = std::string(std::exchange(text, text.substr(1)).substr(0, 1))};
  }
  // Quotes inside a word, as in NAME="text", are part of it.
  Argument token{.text = {}, .is_quoted = drop_prefix(text, "\"")};
  bool is_in_quotes = token.is_quoted;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (!is_in_quotes && !token.text.empty() && std::string_view(" \t\r\n()#").find(text.front()) != kNowhere) break;
    if (text.front() == '\\' && text.size() > 1) {
      text.remove_prefix(1);
    } else if (text.front() == '"') {
      is_in_quotes = !is_in_quotes;
      if (token.is_quoted && drop_prefix(text, "\"")) break;
    }
    token.text += text.front();
  }
  return token;
}

bool is_false(std::string_view value) {
  const std::string word = lower_case(value);
  return std::ranges::count(Names{"", "0", "off", "no", "false", "n", "ignore"}, word) > 0 ||
         word.ends_with("notfound");
}

std::string generated(std::string_view expression) {
  const std::string_view name = expression.substr(0, expression.find(':'));
  const std::string_view value = expression.substr(std::min(name.size() + 1, expression.size()));
  if (name == "1" || name == "BUILD_INTERFACE") return std::string(value);
  if (name == "BOOL") return is_false(value) ? "0" : "1";
  if (name == "NOT") return value == "0" ? "1" : "0";
  if (name == "COMPILE_LANGUAGE") return value == "CXX" ? "1" : "0";
  const Names parts = split(value, ",");
  return name == "IF" && parts.size() == 3 ? std::string(parts[parts[0] == "1" ? 1 : 2]) : "";
}

/// Replaces each stretch from `open` to `close`, the innermost first.
template <class Replace>
std::string replaced(std::string text, std::string_view open, char close, Replace replace) {
  for (size_t at = text.rfind(open); at != kNowhere; at = at == 0 ? kNowhere : text.rfind(open, at - 1)) {
    const size_t end = text.find(close, at);
    if (end == kNowhere) continue;
    text.replace(at, end + 1 - at, replace(text.substr(at + open.size(), end - at - open.size())));
    if (text.size() > kLongestValue) return {};
  }
  return text;
}

bool test_holds(std::span<const std::string> words, const Variables& variables) {
  const auto value_of = [&](const std::string& word) { return variables.contains(word) ? variables.at(word) : word; };
  if (words.size() == 1) {
    if (variables.contains(words[0])) return !is_false(variables.at(words[0]));
    return std::ranges::count(Names{"1", "on", "yes", "true", "y"}, lower_case(words[0])) > 0;
  }
  if (words.size() == 2) {
    return (words[0] == "DEFINED" && variables.contains(words[1])) || (words[0] == "EXISTS" && is_on_disk(words[1]));
  }
  return words.size() == 3 && words[1] == "STREQUAL" && value_of(words[0]) == value_of(words[2]);
}

/// CMake gives AND and OR the same rank, and takes them from left to right.
bool holds_without_brackets(std::span<const std::string> words, const Variables& variables) {
  bool result = true;
  bool is_or = false;
  while (true) {
    const auto end = std::ranges::find_if(words, [](const std::string& word) { return word == "AND" || word == "OR"; });
    const bool is_negated = end != words.begin() && words.front() == "NOT";
    const bool term = test_holds({words.begin() + (is_negated ? 1 : 0), end}, variables) != is_negated;
    result = is_or ? result || term : result && term;
    if (end == words.end()) return result;
    is_or = *end == "OR";
    words = {end + 1, words.end()};
  }
}

}  // namespace

std::vector<Command> parse(std::string_view text) {
  std::vector<Command> commands;
  std::string last_word;
  int64_t depth = 0;
  drop_prefix(text, kByteOrderMark);
  while (!text.empty()) {
    Argument token = take_token(text);
    const bool opens = !token.is_quoted && token.text == "(";
    if (depth == 0) {
      if (opens) commands.push_back({.name = lower_case(last_word), .arguments = {}});
      depth = opens ? 1 : 0;
      last_word = token.text;
      continue;
    }
    if (opens) ++depth;
    if (!token.is_quoted && token.text == ")") --depth;
    if (depth > 0) commands.back().arguments.push_back(std::move(token));
  }
  return commands;
}

Words expand(const Command& command, const Variables& variables) {
  const auto value_of = [&](const std::string& name) { return variables.contains(name) ? variables.at(name) : ""; };
  Words words;
  for (const auto& [text, is_quoted] : command.arguments) {
    const std::string value = replaced(replaced(text, "${", '}', value_of), "$<", '>', generated);
    for (const std::string_view word : split(value, is_quoted ? "" : ";")) {
      if (is_quoted || !word.empty()) words.emplace_back(word);
    }
  }
  return words;
}

bool holds(std::span<const std::string> condition, const Variables& variables) {
  std::vector<Words> open(1);
  for (const std::string& word : condition) {
    if (word == "(") {
      open.emplace_back();
    } else if (word == ")" && open.size() > 1) {
      const bool inner = holds_without_brackets(open.back(), variables);
      open.pop_back();
      open.back().emplace_back(inner ? "1" : "0");
    } else {
      open.back().push_back(word);
    }
  }
  return holds_without_brackets(open.front(), variables);
}

}  // namespace tilecalc::cmake
