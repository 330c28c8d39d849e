#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "test/support/sandbox.h"

namespace tilecalc::test {

/// A command in a sandbox, on a pseudo-terminal of its own.
class Terminal {
 public:
  Terminal(const Sandbox& box, std::string_view command);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  /// Waits first until a line editor is reading. One shows its prompt a moment before that.
  void type(std::string_view keys) const;

  /// Ctrl-C, at once.
  void interrupt() const { send("\x03"); }

  /// What has been shown since the last call, up to the end of `text`. It throws if that does not come.
  std::string await(std::string_view text);

  /// Waits for the end, and returns the exit code, or minus the signal.
  int finish();

 private:
  void send(std::string_view keys) const;
  bool read_more();

  int descriptor_ = -1;
  pid_t child_;
  std::string unseen_;
};

}  // namespace tilecalc::test
