#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lib/base/error.h"
#include "lib/base/json/value.h"

namespace tilecalc::json {

/// An error at a line of the text that is being read. Whoever knows the file's name adds it.
class LineError : public Error {
 public:
  LineError(int64_t line, const std::string& cause) : Error(cause), line_(line) {}
  int64_t line() const { return line_; }

 private:
  int64_t line_;
};

inline constexpr size_t kMaxNesting = 64;

/// Parses one value, with comments allowed. A key given twice is kept: see `Node::require_unique_keys`.
Value parse(std::string_view text, int64_t first_line = 1);

/// The position of the quote that closes the string opened at `start`, or else the text's end.
size_t string_end(std::string_view text, size_t start);

/// The comment that `text` starts with, without the end of its line; empty if there is none.
std::string_view leading_comment(std::string_view text);

/// The first position from `at` on that is not a blank, a comma, a colon or in a comment.
size_t skip_separators(std::string_view text, size_t at);

}  // namespace tilecalc::json
