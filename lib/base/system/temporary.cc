#include "lib/base/system/temporary.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <utility>

namespace tilecalc {
namespace {

// A signal handler can neither lock nor allocate, so the paths stand in fixed slots. A command holds three at most.
std::array<std::atomic<const char*>, 16> temporaries;

std::atomic<bool> is_deferring = false;
std::atomic<int> deferred_signal = 0;

/// Does what `std::filesystem::remove_all` does, with only the calls that a signal handler may make.
void remove_tree(int parent, const char* name) {
  if (unlinkat(parent, name, 0) == 0) return;
  const int folder = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
  if (folder < 0) return;
  alignas(dirent64) std::array<char, 2048> entries;
  int64_t size = 0;
  while ((size = syscall(SYS_getdents64, folder, entries.data(), entries.size())) > 0) {
    for (int64_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&entries[at]);
      if (const std::string_view inner = entry->d_name; inner != "." && inner != "..") {
        remove_tree(folder, entry->d_name);
      }
      at += entry->d_reclen;
    }
  }
  close(folder);
  unlinkat(parent, name, AT_REMOVEDIR);
}

bool exchange_slot(const char* old, const char* next) {
  for (std::atomic<const char*>& slot : temporaries) {
    if (const char* expected = old; slot.compare_exchange_strong(expected, next)) return true;
  }
  return false;
}

}  // namespace

TemporaryPath::TemporaryPath(std::filesystem::path path) : path_(std::move(path)) {
  if (!exchange_slot(nullptr, path_.c_str())) throw std::logic_error("too many temporary paths");
}

TemporaryPath::~TemporaryPath() {
  remove_tree(AT_FDCWD, path_.c_str());
  exchange_slot(path_.c_str(), nullptr);
}

bool is_ignored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

void remove_temporaries_on_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (!is_ignored(signal)) std::signal(signal, end_by_signal);
  }
}

void end_by_signal(int signal) {
  deferred_signal = signal;
  if (is_deferring) return;
  for (const std::atomic<const char*>& slot : temporaries) {
    if (const char* path = slot) remove_tree(AT_FDCWD, path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

DeferredSignals::DeferredSignals() { is_deferring = true; }

DeferredSignals::~DeferredSignals() {
  is_deferring = false;
  if (deferred_signal != 0) end_by_signal(deferred_signal);
}

}  // namespace tilecalc
