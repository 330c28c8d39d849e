#include "lib/base/json/parse.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

/// An iterator that records how far nlohmann's parser has read, which its SAX interface does not tell.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  reference operator*() const { return *position; }
  Cursor& operator++() {
    *reached = ++position;
    return *this;
  }
  bool operator==(const Cursor& other) const { return position == other.position; }

  const char* position;
  const char** reached;
};

/// A number is rounded to a double here, and maybe to a float32 later. If the double lies exactly halfway between two
/// float32 values, this nudges it towards the one that is nearer to the text.
double without_double_rounding(double value, const std::string& text) {
  const auto narrowed = static_cast<float>(value);
  const double beyond = value + (value - narrowed);
  if (narrowed == value || static_cast<float>(beyond) != beyond) return value;
  const float nearest = std::strtof(text.c_str(), nullptr);
  return nearest == narrowed ? value : std::nextafter(value, nearest);
}

/// Builds a `Value` from the events of nlohmann's SAX parser, and gives each value its line and span.
class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, int64_t first_line)
      : text_(text),
        reached_(text.begin()),
        lines_counted_to_(text.begin()),
        line_(first_line),
        is_multiline_(text.find('\n') != std::string_view::npos) {}

  Value build() {
    const Cursor begin{.position = text_.begin(), .reached = &reached_};
    const Cursor end{.position = text_.end(), .reached = &reached_};
    nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json, /*strict=*/true,
                              /*ignore_comments=*/true);
    // The library takes a NUL byte for the end of the text.
    if (text_.find('\0') != std::string_view::npos) throw LineError(line(), "broken JSON: a NUL byte");
    return std::move(root_);
  }

  bool null() { return add({}); }
  bool boolean(bool value) { return add(value); }
  // Only a number with a minus sign comes here, so 0 was written "-0".
  bool number_integer(int64_t value) { return value == 0 ? add(-0.0) : add(value); }
  bool number_unsigned(uint64_t value) { return add(value); }
  bool number_float(double value, const std::string& text) { return add(without_double_rounding(value, text)); }
  bool string(std::string& value) { return add(std::move(value)); }
  static bool binary(nlohmann::json::binary_t& /*never in text*/) { return false; }
  bool start_object(size_t /*unknown*/) { return open(Object()); }
  bool start_array(size_t /*unknown*/) { return open(Array()); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool key(std::string& key) {
    key_.swap(key);
    token_end_ = offset();
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    constexpr size_t kLongestCause = 160;
    std::string_view cause = error.what();
    for (const std::string_view preamble_end : {"] ", " - "}) {
      const size_t found = cause.find(preamble_end);
      if (found != std::string_view::npos) cause.remove_prefix(found + preamble_end.size());
    }
    const int64_t at_line = line();
    const std::string_view before(text_.begin(), lines_counted_to_);
    const size_t column = before.size() - (before.rfind('\n') + 1) + 1;
    throw LineError(at_line,
                    fmt::format("broken JSON at column {}: {}", column, printable(cause.substr(0, kLongestCause))));
  }

 private:
  static constexpr size_t kUsualItems = 4;

  /// Returns the line of the last character read. That character may be a line feed just past a number.
  int64_t line() {
    const char* last = reached_ == lines_counted_to_ ? lines_counted_to_ : reached_ - 1;
    if (is_multiline_) line_ += std::count(lines_counted_to_, last, '\n');
    lines_counted_to_ = last;
    return line_;
  }

  uint32_t offset() const { return static_cast<uint32_t>(reached_ - text_.begin()); }

  /// Returns the span of the scalar or opening bracket that was read last.
  Span last_token() {
    const auto begin = static_cast<uint32_t>(skip_separators(text_, token_end_));
    const bool is_number = text_[begin] == '-' || (text_[begin] >= '0' && text_[begin] <= '9');
    const char last = *(reached_ - 1);
    token_end_ = is_number && (last < '0' || last > '9') ? offset() - 1 : offset();
    return {.begin = begin, .end = token_end_};
  }

  Value& place(Value&& value) {
    value.set_line(line());
    value.set_span(last_token());
    if (open_containers_.empty()) return root_ = std::move(value);
    if (auto* array = open_containers_.back()->get_if<Array>()) return array->emplace_back(std::move(value));
    return open_containers_.back()->get_if<Object>()->emplace_back(key_, std::move(value)).value;
  }

  bool add(Value&& value) {
    place(std::move(value));
    return true;
  }

  bool open(Value&& container) {
    if (open_containers_.size() == kMaxNesting) {
      throw LineError(line(), fmt::format("JSON is nested deeper than the limit of {}", kMaxNesting));
    }
    open_containers_.push_back(&place(std::move(container)));
    if (auto* items = open_containers_.back()->get_if<Array>()) items->reserve(kUsualItems);
    if (auto* members = open_containers_.back()->get_if<Object>()) members->reserve(kUsualItems);
    return true;
  }

  bool close() {
    token_end_ = offset();
    open_containers_.back()->set_span({.begin = open_containers_.back()->span().begin, .end = token_end_});
    open_containers_.pop_back();
    return true;
  }

  std::string_view text_;
  const char* reached_;
  const char* lines_counted_to_;
  int64_t line_;
  bool is_multiline_;
  uint32_t token_end_ = 0;
  Value root_;
  std::vector<Value*> open_containers_;
  std::string key_;
};

}  // namespace

Value parse(std::string_view text, int64_t first_line) { return TreeBuilder(text, first_line).build(); }

size_t string_end(std::string_view text, size_t start) {
  size_t at = start + 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
  return at;
}

std::string_view leading_comment(std::string_view text) {
  if (text.starts_with("//")) return text.substr(0, text.find_first_of("\r\n"));
  if (!text.starts_with("/*")) return {};
  const size_t close = text.find("*/", 2);
  return close == std::string_view::npos ? text : text.substr(0, close + 2);
}

size_t skip_separators(std::string_view text, size_t at) {
  while (at < text.size()) {
    const char letter = text[at];
    if (letter == '/') {
      at += std::max<size_t>(leading_comment(text.substr(at)).size(), 1);
    } else if (letter == ',' || letter == ':' || letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r') {
      ++at;
    } else {
      break;
    }
  }
  return at;
}

}  // namespace tilecalc::json
