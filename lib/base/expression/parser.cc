#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/expression/expression.h"
#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

using enum Operation;

/// The operators that bind equally, as a range of the enum.
struct Level {
  Operation first;
  Operation last;
};

constexpr auto kLevels =
    std::to_array<Level>({{kOr, kOr}, {kAnd, kAnd}, {kEqual, kGreater}, {kAdd, kSubtract}, {kMultiply, kRemainder}});

bool is_digit(unsigned char letter) { return std::isdigit(letter) != 0; }
bool is_word_letter(unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_' || letter == '.'; }

/// Parses "16", "0x10", "0.5", "1e-3" or "192KiB". It gives null for anything else, and for an integer that is too
/// long.
json::Value number_of(std::string_view word) {
  if (const auto integer = parse_unsigned(word)) return *integer;
  if (std::ranges::all_of(word, is_digit) || lower_case(word).starts_with("0x")) return {};
  if (const auto real = parse_real(word)) return std::isfinite(*real) ? json::Value(*real) : json::Value();
  const auto size = parse_size(word);
  return size ? json::Value(*size) : json::Value();
}

std::string_view hint_for(std::string_view rest) {
  if (rest.starts_with('=')) return "; to compare, write ==";
  if (rest.starts_with('&') || rest.starts_with("and ")) return "; to join conditions, write &&";
  if (rest.starts_with('|') || rest.starts_with("or ")) return "; for alternatives, write ||";
  return "";
}

}  // namespace

class Expression::Parser {
 public:
  explicit Parser(Expression& target) : target_(target), text_(target.text_) {}

  void parse_all() {
    parse_level(0);
    if (!rest().empty()) fail_expecting("an operator");
  }

 private:
  // Each `parse` function returns the position of the node that it has added last.
  size_t parse_level(size_t level) {
    if (level == kLevels.size()) return parse_operand();
    size_t left = parse_level(level + 1);
    for (bool is_first = true; const auto operation = take_operator(kLevels.at(level)); is_first = false) {
      if (is_comparison(*operation) && !is_first) fail("comparisons do not chain; write a < b && b < c");
      const size_t right = parse_level(level + 1);
      left = add({.operation = *operation, .left = left, .right = right, .begin = target_.nodes_[left].begin});
    }
    return left;
  }

  size_t parse_operand() {
    if (++depth_ > kMostDepth) fail("the expression is nested deeper than the limit of {}", kMostDepth);
    const size_t node = parse_term();
    --depth_;
    return node;
  }

  size_t parse_term() {
    const std::string_view ahead = rest();
    const size_t begin = at_;
    if (take("!")) return add({.operation = kNot, .left = parse_operand(), .begin = begin});
    if (take("-")) {
      const size_t zero = add({.constant = 0, .begin = begin});
      return add({.operation = kSubtract, .left = zero, .right = parse_operand(), .begin = begin});
    }
    if (take("(")) {
      const size_t inner = parse_level(0);
      require(")");
      return inner;
    }
    if (ahead.starts_with('"') || ahead.starts_with('\'')) return parse_text();
    if (ahead.empty() || !is_word_letter(ahead.front())) fail_expecting("a number, a name or a quoted text");
    return is_digit(ahead.front()) || ahead.front() == '.' ? parse_number() : parse_name();
  }

  size_t parse_text() {
    const size_t begin = at_;
    const size_t end = text_.find(text_[begin], begin + 1);
    if (end == std::string_view::npos) fail("at column {}: the quote is not closed", begin + 1);
    at_ = end + 1;
    return add({.constant = text_.substr(begin + 1, end - begin - 1), .begin = begin});
  }

  size_t parse_number() {
    const size_t begin = at_;
    const std::string start = lower_case(take_word());
    const bool has_signed_exponent =
        start.ends_with('e') && !start.starts_with("0x") && text_.substr(at_).find_first_of("+-") == 0;
    if (has_signed_exponent) {
      ++at_;
      take_word();
    }
    const std::string_view word = text_.substr(begin, at_ - begin);
    json::Value number = number_of(word);
    if (number.is_null()) fail("at column {}: {} is not a number that fits 64 bits", begin + 1, in_quotes(word));
    return add({.constant = std::move(number), .begin = begin});
  }

  size_t parse_name() {
    const size_t begin = at_;
    std::string name(take_word());
    if (name == "true" || name == "false") return add({.constant = name == "true", .begin = begin});
    const size_t end = at_;
    if (take("(")) return parse_call(name, begin);
    at_ = end;  // the blanks that `take` has skipped are no part of the name
    while (text_.substr(at_).starts_with('[')) {
      ++at_;
      if (rest().empty() || !is_digit(rest().front())) fail_expecting("a position, such as 0");
      name += fmt::format(".{}", take_word());
      require("]");
      if (text_.substr(at_).starts_with('.')) name += take_word();
    }
    std::vector<std::string>& names = target_.names_;
    const size_t position = std::ranges::find(names, name) - names.begin();
    if (position == names.size()) names.push_back(name);
    return add({.operation = kName, .left = position, .begin = begin});
  }

  /// `min` and `max` take two arguments or more, and the others exactly two.
  size_t parse_call(const std::string& name, size_t begin) {
    const Names known = function_names();
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) throw Error(unknown_name("function", name, known));
    const auto operation = static_cast<Operation>(static_cast<int64_t>(kMin) + (found - known.begin()));
    size_t left = parse_level(0);
    require(",");
    do {
      left = add({.operation = operation, .left = left, .right = parse_level(0), .begin = begin});
    } while (operation <= kMax && take(","));
    require(")");
    return left;
  }

  size_t add(Node node) {
    node.end = at_;
    target_.nodes_.push_back(std::move(node));
    return target_.nodes_.size() - 1;
  }

  /// Skips blanks first.
  std::string_view rest() {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    return text_.substr(at_);
  }

  bool take(std::string_view symbol) {
    if (!rest().starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }

  std::string_view take_word() {
    const size_t begin = at_;
    while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
    return text_.substr(begin, at_ - begin);
  }

  std::optional<Operation> take_operator(Level level) {
    for (auto code = static_cast<size_t>(level.first); code <= static_cast<size_t>(level.last); ++code) {
      if (take(to_text(static_cast<Operation>(code)))) return static_cast<Operation>(code);
    }
    return std::nullopt;
  }

  void require(std::string_view symbol) {
    if (!take(symbol)) fail_expecting(fmt::format("'{}'", symbol));
  }

  [[noreturn]] void fail_expecting(std::string_view expected) {
    const std::string_view found = rest();
    if (found.empty()) fail("the expression ends where {} should follow", expected);
    fail("at column {}: expected {}, found {}{}", at_ + 1, expected, in_quotes(found), hint_for(found));
  }

  Expression& target_;
  std::string_view text_;
  size_t at_ = 0;
  size_t depth_ = 0;
};

Expression::Expression(std::string_view text) : text_(trim(text)) {
  if (text_.size() > kMostLength) fail("the expression is longer than the limit of {} characters", kMostLength);
  Parser(*this).parse_all();
}

}  // namespace tilecalc
