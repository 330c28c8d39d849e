#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/files/file.h"
#include "lib/base/files/utf16.h"
#include "lib/base/numbers.h"

namespace tilecalc {

/// One line, or one JSON document, may have at most this many bytes.
inline constexpr size_t kMaxTextSize = 256 * kMiB;

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

/// Streams the lines of a text file, ended by LF, CR or CRLF. It never waits for input beyond the line asked for. A
/// file in UTF-16 with a byte-order mark is converted to UTF-8. Other bytes are passed on as they are.
class LineReader {
 public:
  /// `before_waiting` is called before each read that may block.
  explicit LineReader(InputFile file, std::function<void()> before_waiting = {});

  /// Returns the next line, without its ending or a byte-order mark. The view is valid until the next call.
  std::optional<std::string_view> next();

  /// Gives away the line that `next` returned last, so that a long line need not be copied.
  std::string take_line() { return std::move(line_); }

  /// Is false if the file ends inside the line that `next` returned last.
  bool is_line_ended() const { return !at_end_; }

  /// Returns about the first 64 KiB of the text, to detect its format. Later reads still start at the first line.
  std::string head();

  /// By default, a NUL byte near the start is an error.
  void allow_nul_bytes() { allows_nul_ = true; }

  bool is_stream() const { return !file_.size(); }

  /// Returns the number of the line that `next` returned last. The first line is 1.
  int64_t line_number() const { return line_number_; }
  const std::string& name() const { return file_.name(); }

 private:
  bool refill();
  void read_chunk();

  InputFile file_;
  std::function<void()> before_waiting_;
  std::string chunk_;
  std::optional<Utf16Decoder> utf16_;
  std::string converted_;
  std::string_view unread_;
  std::string line_;
  bool after_carriage_return_ = false;
  bool allows_nul_ = false;
  bool at_start_ = true;
  bool at_end_ = false;
  int64_t line_number_ = 0;
};

/// Reads the rest of the file, and turns each line ending into a line feed.
std::string read_document(LineReader& lines);

}  // namespace tilecalc
