#include "lib/base/system/process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "lib/base/error.h"
#include "lib/base/system/threads.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

constexpr int kFirstOwnDescriptor = 10;

struct SignalFacts {
  int number;
  std::string_view text;
};

constexpr auto kSignals = std::to_array<SignalFacts>({
    {SIGFPE, "SIGFPE (an integer division by zero, or one that overflows)"},
    {SIGSEGV, "SIGSEGV (a bad address)"},
    {SIGBUS, "SIGBUS (a bad address)"},
    {SIGABRT, "SIGABRT (an abort, or a failed assertion)"},
    {SIGILL, "SIGILL (an illegal instruction)"},
    {SIGTRAP, "SIGTRAP (a trap)"},
    {SIGKILL, "SIGKILL"},
    {SIGTERM, "SIGTERM"},
});

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// Appends the variables of this process's environment that `settings` does not set.
void add_inherited(std::vector<std::string>& settings) {
  const std::vector<std::string> own = settings;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "="));
    const auto sets_it = [&](std::string_view setting) { return setting.substr(0, setting.find('=')) == name; };
    if (std::ranges::none_of(own, sets_it)) settings.emplace_back(*entry);
  }
}

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void fail_system_call(std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  fail("cannot {}: {}", action, cause);
}

Descriptor::Descriptor(int returned, std::string_view action) {
  if (returned < 0) fail_system_call(action);
  number_ = fcntl(returned, F_DUPFD_CLOEXEC, kFirstOwnDescriptor);
  close(returned);
  if (number_ < 0) fail_system_call(action);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor file_in_memory(std::string_view action) { return {memfd_create("tilecalc", MFD_CLOEXEC), action}; }

std::string text_in(const Descriptor& file, size_t most_bytes) {
  std::string text(std::min<size_t>(lseek(file.number(), 0, SEEK_END), most_bytes), '\0');
  read_at(file.number(), 0, std::as_writable_bytes(std::span(text)));
  return text;
}

std::pair<Descriptor, Descriptor> socket_pair(std::string_view action) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_system_call(action);
  return {Descriptor(ends[0], action), Descriptor(ends[1], action)};
}

void wait_for_input(const Descriptor& socket, const Threads& threads) {
  constexpr int kSliceMilliseconds = 50;
  pollfd watched{.fd = socket.number(), .events = POLLIN, .revents = 0};
  do {
    if (threads.must_stop()) throw Interrupted();
  } while (poll(&watched, 1, kSliceMilliseconds) <= 0);
}

void read_at(int file, int64_t offset, std::span<std::byte> bytes) {
  for (ssize_t count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
    count = pread(file, bytes.data(), bytes.size(), offset);
    if (count <= 0) fail_system_call("read shared memory");
  }
}

void write_at(int file, int64_t offset, std::span<const std::byte> bytes) {
  for (ssize_t count = 0; !bytes.empty(); bytes = bytes.subspan(count), offset += count) {
    count = pwrite(file, bytes.data(), bytes.size(), offset);
    if (count <= 0) fail_system_call("write shared memory");
  }
}

void become_worker() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::signal(SIGINT, SIG_IGN);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
}

Process::Process(std::vector<std::string> command, const std::vector<Handover>& handovers,
                 std::vector<std::string> settings) {
  add_inherited(settings);
  const std::vector<char*> arguments = pointers_to(command);
  const std::vector<char*> variables = pointers_to(settings);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  for (const auto& [ours, theirs] : handovers) posix_spawn_file_actions_adddup2(&actions, ours->number(), theirs);

  // The child would inherit the signals that tilecalc ignores, so reset them to their defaults.
  sigset_t ignored;
  sigemptyset(&ignored);
  sigaddset(&ignored, SIGPIPE);
  sigaddset(&ignored, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &ignored);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

  const int error =
      posix_spawnp(&id_, command.front().c_str(), &actions, &attributes, arguments.data(), variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail("cannot start {}: {}", printable(command.front()), std::generic_category().message(error));
}

Process::~Process() {
  send(SIGKILL);
  wait();
}

void Process::send(int signal) const {
  if (!status_) kill(id_, signal);
}

int Process::wait() {
  if (status_) return *status_;
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  status_ = status;
  return status;
}

std::string exit_text(int wait_status) {
  if (!WIFSIGNALED(wait_status)) return fmt::format("exits with status {}", WEXITSTATUS(wait_status));
  const int signal = WTERMSIG(wait_status);
  const auto* known = std::ranges::find(kSignals, signal, &SignalFacts::number);
  if (known != kSignals.end()) return fmt::format("dies of {}", known->text);
  return fmt::format("dies of signal {} ({})", signal, strsignal(signal));
}

}  // namespace tilecalc
