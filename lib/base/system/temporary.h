#pragma once

#include <filesystem>

namespace tilecalc {

/// The path of a temporary file or folder. Whatever is there is removed by the destructor, and also if SIGINT, SIGTERM
/// or SIGHUP ends the process.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::filesystem::path path);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// `nohup`, or a shell that starts a background job, has a signal ignored. No handler may then be set for it.
bool is_ignored(int signal);

/// Makes `end_by_signal` the handler of those three signals.
void remove_temporaries_on_signals();

/// Removes every temporary path, and then lets `signal` end the process. A signal handler may call this.
void end_by_signal(int signal);

/// While an object of this class exists, those three signals wait, in whichever thread they arrive.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

}  // namespace tilecalc
