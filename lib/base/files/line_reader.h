#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/files/file.h"
#include "lib/base/numbers.h"

namespace tilecalc {

/// The limit on one line, and on one JSON document.
inline constexpr size_t kMaxTextSize = 256 * kMiB;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Streams the lines of a UTF-8 file, ended in any of the three ways. It never waits for more than the line asked for.
class LineReader {
 public:
  /// `before_waiting` is called before each read that may block.
  explicit LineReader(InputFile file, std::function<void()> before_waiting = {});

  /// Without its ending and without a byte-order mark; valid until the next call.
  std::optional<std::string_view> next();

  /// Of the last line given, from 1.
  int64_t line_number() const { return line_number_; }
  const std::string& name() const { return file_.name(); }

 private:
  bool refill();

  InputFile file_;
  std::function<void()> before_waiting_;
  std::string chunk_;
  std::string_view unread_;
  std::string line_;
  bool after_carriage_return_ = false;
  bool at_end_ = false;
  int64_t line_number_ = 0;
};

/// The rest of the file, with line feeds for its line endings.
std::string read_document(LineReader& lines);

}  // namespace tilecalc
