#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "lib/plugin/abi/channel.h"

namespace tilecalc {

using Seconds = std::chrono::duration<double>;

/// The connection to the worker that holds one plugin. It starts a new worker after a timeout.
class Connection {
 public:
  struct Answer {
    protocol::Units replies;                          // valid until the next exchange
    protocol::Step stuck_in = protocol::Step::kIdle;  // the step that timed out after those replies, if any
  };

  /// Loads the plugin. `timeout` bounds each call into the plugin. `counts_folder` is for a plugin that counts its
  /// lines: gcov's files go below it, each at the path that it would otherwise have.
  Connection(const std::string& path, Seconds timeout, std::string counts_folder = {});
  ~Connection();

  /// Returns the plugin's description of itself, as JSON.
  const std::string& description() const { return description_; }

  Answer exchange(protocol::Units requests);

  /// Ends the worker as a program ends, so that the plugin's destructors run and its counts are written.
  void stop();

 private:
  struct Worker;

  std::string start();

  std::string path_;
  Seconds timeout_;
  std::string counts_folder_;
  std::unique_ptr<Worker> worker_;
  std::string description_;
  std::vector<uint64_t> replies_;
};

}  // namespace tilecalc
