#pragma once

#include <csignal>
#include <cstdint>

namespace tilecalc::app {

/// While one lives, Ctrl-C only raises a flag. Pressed again a second later, it ends the process, so that work that
/// never looks at the flag can still be stopped.
class Interruption {
 public:
  /// What a system call does that is waiting when the signal comes.
  enum class Calls : uint8_t { kResume, kFail };

  explicit Interruption(Calls calls = Calls::kResume);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  /// Any thread may ask.
  static bool requested();

 private:
  struct sigaction previous_{};
};

}  // namespace tilecalc::app
