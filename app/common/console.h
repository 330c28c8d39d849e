#pragma once

#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tilecalc::app {

/// Standard output cannot be written. Unlike an `Error` it belongs to no case, and ends the command.
class OutputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Style : uint8_t { kHeading, kFaint, kGood, kWarning, kBad };

class Console {
 public:
  Console();

  /// Writes to standard output, and throws `OutputError` if that fails.
  void print(std::string_view text);
  void flush();

  /// Writes to standard error. It flushes standard output first, so that the two stay in order.
  void note(std::string_view text);

  /// Writes "tilecalc: MESSAGE" as one line on standard error.
  void complain(std::string_view message);

  /// Colours text for standard output, if that is a terminal and NO_COLOR is not set.
  std::string styled(Style style, std::string_view text) const;

  bool can_show_status() const { return can_show_status_; }

  /// Shows a temporary line on the terminal, which the next output erases. Any thread may call this.
  void show_status(std::string_view text);
  void clear_status();

 private:
  void keep_write_error();
  void require_written() const;

  bool coloured_;
  bool can_show_status_;
  std::recursive_mutex mutex_;
  bool status_shown_ = false;
  int write_error_ = 0;  // the `errno` of the first failed write to standard output
};

}  // namespace tilecalc::app
