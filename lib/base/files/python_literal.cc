#include "lib/base/files/python_literal.h"

#include <algorithm>
#include <cctype>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text), rest_(text) {}

  json::Value document() {
    json::Value first = value(0);
    if (!take(',')) {
      if (!rest_.empty()) fail_expecting("the end");
      return first;
    }
    json::Array items;
    items.push_back(std::move(first));
    while (!trim(rest_).empty()) {
      items.push_back(value(1));
      if (!take(',') && !rest_.empty()) fail_expecting("a comma");
    }
    return items;
  }

 private:
  json::Value value(size_t depth) {
    if (depth == json::kMaxNesting) fail("brackets are nested deeper than the limit of {}", json::kMaxNesting);
    if (take('(')) return sequence(')', depth);
    if (take('[')) return sequence(']', depth);
    if (take('{')) return dict(depth);
    if (take('\'')) return string('\'');
    if (take('"')) return string('"');
    return unquoted(depth);
  }

  json::Value sequence(char close, size_t depth) {
    json::Array items;
    for_each_item(close, [&] { items.push_back(value(depth + 1)); });
    return items;
  }

  json::Value dict(size_t depth) {
    json::Value object = json::Object();
    for_each_item('}', [&] {
      const std::string key = json::to_bare_text(value(depth + 1));
      if (!take(':')) fail_expecting("a colon");
      object.add(key, value(depth + 1));
    });
    return object;
  }

  template <class Read>
  void for_each_item(char close, Read read) {
    while (!take(close)) {
      read();
      if (!take(',') && !rest_.starts_with(close)) fail_expecting(fmt::format("a comma or {}", close));
    }
  }

  json::Value string(char quote) {
    std::string content;
    while (!rest_.starts_with(quote)) {
      // Paths from Windows hold backslashes that escape nothing.
      if (rest_.size() > 1 && rest_[0] == '\\' && (rest_[1] == quote || rest_[1] == '\\')) rest_.remove_prefix(1);
      if (rest_.empty()) fail_expecting("a closing quote");
      content += rest_.front();
      rest_.remove_prefix(1);
    }
    rest_.remove_prefix(1);
    return content;
  }

  json::Value unquoted(size_t depth) {
    const auto* end = std::ranges::find_if_not(rest_, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter == '+' || letter == '-';
    });
    const std::string_view text(rest_.begin(), end);
    if (text.empty()) fail_expecting("a value");
    rest_.remove_prefix(text.size());
    const std::string lower = lower_case(text);
    if (lower == "none") return {};
    if (lower == "true" || lower == "false") return lower == "true";
    if (lower == "float" && take('(')) return float_call(depth);
    if (const auto integer = parse_integer(text)) return *integer;
    if (const auto real = parse_real(text)) return *real;
    return text;
  }

  /// Reads the rest of a call such as float('inf').
  json::Value float_call(size_t depth) {
    const auto real = parse_real(json::to_bare_text(value(depth + 1)));
    if (!real || !take(')')) fail_expecting("a number in float()");
    return *real;
  }

  /// Skips blanks, and then consumes `mark` if it comes next. The blanks are skipped either way.
  bool take(char mark) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return drop_prefix(rest_, {&mark, 1});
  }

  [[noreturn]] void fail_expecting(std::string_view expected) const {
    fail("expected {} at character {} of {}", expected, text_.size() - rest_.size() + 1, in_quotes(text_));
  }

  std::string_view text_;
  std::string_view rest_;
};

}  // namespace

json::Value parse_python_literal(std::string_view text) { return Parser(text).document(); }

}  // namespace tilecalc
