#include "lib/base/json/parse.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "lib/base/characters.h"
#include "lib/base/json/long_array.h"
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

/// Turns the scalars of nlohmann's SAX parser into calls of `Handler::add`.
template <class Handler>
class ScalarEvents {
 public:
  bool null() { return pass({}); }
  bool boolean(bool value) { return pass(value); }
  // Only a number with a minus sign comes here, so 0 was written "-0".
  bool number_integer(int64_t value) { return value == 0 ? pass(-0.0) : pass(value); }
  bool number_unsigned(uint64_t value) { return pass(value); }
  bool number_float(double value, const std::string& text) { return pass(without_double_rounding(value, text)); }
  bool string(std::string& value) { return pass(std::move(value)); }
  static bool binary(nlohmann::json::binary_t& /*never in text*/) { return false; }

 private:
  friend Handler;
  ScalarEvents() = default;

  bool pass(Value&& value) { return static_cast<Handler*>(this)->add(std::move(value)); }
};

class ArrayStreamer : public ScalarEvents<ArrayStreamer> {
 public:
  explicit ArrayStreamer(ArrayEvents& events) : events_(events) {}

  bool add(const Value& value) { return events_.scalar(value); }
  bool start_array(size_t /*unknown*/) { return events_.open(); }
  bool end_array() { return events_.close(); }
  static bool start_object(size_t /*unknown*/) { return false; }
  static bool end_object() { return false; }
  static bool key(std::string& /*key*/) { return false; }
  static bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& /*error*/) {
    return false;
  }

 private:
  ArrayEvents& events_;
};

/// Names what other writers allow at `text[at]` and JSON does not, or gives "".
std::string_view foreign_habit(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at);
  if (trim(text).empty()) return "the text is empty";
  if (rest.starts_with("```")) return "there is a Markdown fence; remove its lines";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
    return R"(JSON has no NaN or Infinity; write "nan", "inf" or "-inf", in quotes)";
  }
  const bool closes = rest.starts_with(']') || rest.starts_with('}');
  return closes && trim(text.substr(0, at)).ends_with(',') ? "a comma may not follow the last item" : "";
}

/// Explains an error at `text[at]` that comes from a wrong encoding or a character that looks like ASCII. The tokens
/// from `recent` on may be to blame too, as a string runs on past a curly quote. Other errors keep their `cause`.
std::string explained(std::string cause, std::string_view text, size_t recent, size_t at) {
  if (const auto lookalike = leading_lookalike(text.substr(at))) return fmt::format("there is {}", to_text(*lookalike));
  if (const std::string_view habit = foreign_habit(text, at); !habit.empty()) return std::string(habit);
  size_t end = at;
  while (end < text.size() && !is_ascii(text.substr(end, 1))) ++end;
  recent = std::min(recent, at);
  const std::string_view tokens = text.substr(recent, end - recent);
  for (size_t start = 0; start < tokens.size(); ++start) {
    const std::string_view rest = tokens.substr(start);
    if (const std::string_view comment = leading_comment(rest); !comment.empty()) {
      start += comment.size() - 1;
    } else if (const size_t length = utf8_length(rest); length == 0) {
      return std::string(kNotUtf8);
    } else if (const auto quote = leading_lookalike(rest); quote && quote->ascii == '"') {
      return fmt::format("{}; a string before it may end with {}", cause, to_text(*quote));
    } else {
      start += length - 1;
    }
  }
  return cause;
}

/// Builds a `Value` from the events of nlohmann's SAX parser, and gives each value its line and span.
class TreeBuilder : public ScalarEvents<TreeBuilder> {
 public:
  /// `part_offset` is given if the text is that of a `LongArray`.
  TreeBuilder(std::string_view text, int64_t first_line, std::optional<uint32_t> part_offset)
      : text_(text),
        part_offset_(part_offset),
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

  bool add(Value&& value) {
    if (skipped_depth_ == 0) place(std::move(value));
    return true;
  }
  bool start_object(size_t /*unknown*/) { return open(Object()); }
  bool end_object() { return close(); }
  bool key(std::string& key) {
    key_.swap(key);
    end_token(offset());
    return true;
  }

  bool start_array(size_t /*unknown*/) {
    if (skipped_depth_ == 0) {
      const uint32_t begin = offset() - 1;
      const auto whole = part_offset_ ? std::nullopt : LongArray::leading(text_.substr(begin));
      if (!whole) return open(Array());
      skipped_depth_ = 1;
      return open(std::make_shared<const LongArray>(*whole, line(), begin));
    }
    require_depth(open_containers_.size() + skipped_depth_++);
    return true;
  }

  bool end_array() {
    if (skipped_depth_ > 0) --skipped_depth_;
    return skipped_depth_ > 0 || close();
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
    const size_t column = count_characters(before.substr(before.rfind('\n') + 1)) + 1;
    throw LineError(at_line, fmt::format("broken JSON at column {}: {}", column,
                                         explained(printable(cause.substr(0, kLongestCause)), text_,
                                                   previous_token_end_, before.size())));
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

  void end_token(uint32_t end) { previous_token_end_ = std::exchange(token_end_, end); }

  /// Returns the span of the scalar or opening bracket that was read last.
  Span last_token() {
    const auto begin = static_cast<uint32_t>(skip_separators(text_, token_end_));
    const bool is_number = text_[begin] == '-' || (text_[begin] >= '0' && text_[begin] <= '9');
    const char last = *(reached_ - 1);
    end_token(is_number && (last < '0' || last > '9') ? offset() - 1 : offset());
    return {.begin = part_offset_.value_or(0) + begin, .end = part_offset_.value_or(0) + token_end_};
  }

  Value& place(Value&& value) {
    value.set_line(line());
    value.set_span(last_token());
    if (open_containers_.empty()) return root_ = std::move(value);
    if (auto* array = open_containers_.back()->get_if<Array>()) return array->emplace_back(std::move(value));
    return open_containers_.back()->get_if<Object>()->emplace_back(key_, std::move(value)).value;
  }

  void require_depth(size_t depth) {
    if (depth > kMaxNesting) {
      throw LineError(line(), fmt::format("JSON is nested deeper than the limit of {}", kMaxNesting));
    }
  }

  bool open(Value&& container) {
    require_depth(open_containers_.size() + 1);
    open_containers_.push_back(&place(std::move(container)));
    if (skipped_depth_ > 0) return true;
    if (auto* items = open_containers_.back()->get_if<Array>()) items->reserve(kUsualItems);
    if (auto* members = open_containers_.back()->get_if<Object>()) members->reserve(kUsualItems);
    return true;
  }

  bool close() {
    end_token(offset());
    open_containers_.back()->set_span(
        {.begin = open_containers_.back()->span().begin, .end = part_offset_.value_or(0) + token_end_});
    open_containers_.pop_back();
    return true;
  }

  std::string_view text_;
  std::optional<uint32_t> part_offset_;
  const char* reached_;
  const char* lines_counted_to_;
  int64_t line_;
  bool is_multiline_;
  uint32_t token_end_ = 0;
  uint32_t previous_token_end_ = 0;
  size_t skipped_depth_ = 0;  // how many lists of a `LongArray` are open
  Value root_;
  std::vector<Value*> open_containers_;
  std::string key_;
};

}  // namespace

Value parse(std::string_view text, int64_t first_line) { return TreeBuilder(text, first_line, std::nullopt).build(); }

Value parse_in_full(std::string_view text, int64_t first_line, uint32_t offset) {
  return TreeBuilder(text, first_line, offset).build();
}

bool stream_array(std::string_view text, ArrayEvents& events) {
  ArrayStreamer streamer(events);
  return nlohmann::json::sax_parse(text.begin(), text.end(), &streamer);
}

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
