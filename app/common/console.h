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

/// Standard output and standard error.
class Console {
 public:
  Console();

  /// To standard output.
  void print(std::string_view text);
  void flush();

  /// To standard error, after all that has been printed.
  void note(std::string_view text);

  /// One line on standard error, under the program's name.
  void complain(std::string_view message);

  /// Colours text for standard output, if that is a terminal and NO_COLOR is not set.
  std::string styled(Style style, std::string_view text) const;

  bool can_show_status() const { return can_show_status_; }

  /// A passing line on the terminal, which the next text replaces. Any thread may call it.
  void show_status(std::string_view text);
  void clear_status();

 private:
  bool coloured_;
  bool can_show_status_;
  std::recursive_mutex mutex_;
  bool status_shown_ = false;
};

}  // namespace tilecalc::app
