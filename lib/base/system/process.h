#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tilecalc {

/// Empty if it is not set.
std::string_view environment(const char* name);

/// Throws an error that says what could not be done, and why by `errno`.
[[noreturn]] void fail_system_call(std::string_view action);

/// An open file, numbered above any that a child is given.
class Descriptor {
 public:
  /// Takes what a system call returned, and fails with `action` if that is negative.
  Descriptor(int returned, std::string_view action);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// A child process, started without a shell. It is killed unless it has been waited for.
class Process {
 public:
  struct Handover {
    const Descriptor* ours;
    int theirs;
  };

  /// Its standard input and output are /dev/null unless `handovers` say otherwise. `settings` are NAME=VALUE.
  Process(std::vector<std::string> command, const std::vector<Handover>& handovers,
          std::vector<std::string> settings = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The status as `waitpid` gives it.
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// "dies of SIGFPE (…)" or "exits with status 3"
std::string ending_text(int wait_status);

}  // namespace tilecalc
