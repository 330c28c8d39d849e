#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tilecalc {

class Threads;

/// Returns an environment variable's value, which is empty if the variable is not set.
std::string_view environment(const char* name);

/// Throws the error "cannot ACTION: CAUSE", and takes the cause from `errno`.
[[noreturn]] void fail_system_call(std::string_view action);

/// Owns a file descriptor, and moves it to a high number so that it cannot clash with one given to a child.
class Descriptor {
 public:
  /// Takes the result of a system call such as `open`. If that is negative, it calls `fail_system_call(action)`.
  Descriptor(int returned, std::string_view action);
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_;
};

/// Returns an empty file that has no name, and lies in memory. `action` is for `fail_system_call`.
Descriptor file_in_memory(std::string_view action);

/// Returns what such a file holds, or its start.
std::string text_in(const Descriptor& file, size_t most_bytes = SIZE_MAX);

/// Returns two connected sockets. `action` is for `fail_system_call`.
std::pair<Descriptor, Descriptor> socket_pair(std::string_view action);

/// Waits until a socket can be read or has been closed. It throws `Interrupted` if the threads must stop.
void wait_for_input(const Descriptor& socket, const Threads& threads);

/// These move all the bytes, at an offset of an open file, or throw an error.
void read_at(int file, int64_t offset, std::span<std::byte> bytes);
void write_at(int file, int64_t offset, std::span<const std::byte> bytes);

/// Makes this process end with its parent, leave Ctrl-C to it, print only to standard error, and dump no core.
void become_worker();

/// A child process, started directly and not through `sh`. The destructor kills it unless `wait` was called.
class Process {
 public:
  struct Handover {
    const Descriptor* ours;  // open in this process
    int theirs;              // the number that it gets in the child
  };

  /// Standard input and output are /dev/null unless handed over. `settings` are environment variables, as NAME=VALUE.
  Process(std::vector<std::string> command, const std::vector<Handover>& handovers,
          std::vector<std::string> settings = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  void send(int signal) const;

  /// Waits for the child to end, and returns the status from `waitpid`.
  int wait();

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// Describes how a process ended, as in "dies of SIGFPE (…)" or "exits with status 3".
std::string exit_text(int wait_status);

}  // namespace tilecalc
