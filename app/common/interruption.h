#pragma once

#include <csignal>
#include <cstdint>

namespace tilecalc::app {

/// While an object of this class exists, Ctrl-C only sets a flag. A second Ctrl-C, a second or more later, ends the
/// process, so that the user can stop work that never looks at the flag.
class Interruption {
 public:
  /// Says whether a system call that Ctrl-C interrupts resumes, or fails with EINTR.
  enum class Calls : uint8_t { kResume, kFail };

  explicit Interruption(Calls calls = Calls::kResume);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// Returns true once the user has pressed Ctrl-C. Any thread may call this.
  static bool requested();

 private:
  struct sigaction previous_{};
};

}  // namespace tilecalc::app
