#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lib/base/error.h"
#include "lib/base/json/value.h"

namespace tilecalc::json {

/// An error at a line of the text being read. The caller that knows the file's name adds it to the message.
class LineError : public Error {
 public:
  LineError(int64_t line, const std::string& cause) : Error(cause), line_(line) {}
  int64_t line() const { return line_; }

 private:
  int64_t line_;
};

inline constexpr size_t kMaxNesting = 64;

/// Parses one value, and allows comments. Duplicate keys are kept, for `Node::require_unique_keys` to refuse.
Value parse(std::string_view text, int64_t first_line = 1);

/// Parses the text of a `LongArray` to a tree. `offset` is added to each span.
Value parse_in_full(std::string_view text, int64_t first_line, uint32_t offset);

/// Receives the parts of nested arrays in order. Each function returns whether to go on.
class ArrayEvents {
 public:
  virtual ~ArrayEvents() = default;
  virtual bool open() = 0;
  virtual bool scalar(const Value& value) = 0;
  virtual bool close() = 0;
};

/// Parses the text of a `LongArray` without building a tree, and returns whether it reached the end.
bool stream_array(std::string_view text, ArrayEvents& events);

/// Returns the position of the quote that closes the string opened at `start`, or the text's end if none does.
size_t string_end(std::string_view text, size_t start);

/// Returns the comment that `text` starts with, without its line ending, or an empty view.
std::string_view leading_comment(std::string_view text);

/// Skips blanks, commas, colons and comments from `at` on, and returns the position after them.
size_t skip_separators(std::string_view text, size_t at);

}  // namespace tilecalc::json
