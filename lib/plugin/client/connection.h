#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "lib/plugin/abi/channel.h"

namespace tilecalc {

using Seconds = std::chrono::duration<double>;

/// The worker that holds one plugin. It is started again after a timeout.
class Connection {
 public:
  struct Answer {
    wire::Words records;                      // good until the next exchange
    wire::Step stuck_in = wire::Step::kIdle;  // if a step's time ran out after those records
  };

  /// Loads the plugin. `timeout` bounds each call into it.
  Connection(const std::string& path, Seconds timeout);
  ~Connection();

  /// As JSON.
  const std::string& description() const { return description_; }

  Answer exchange(wire::Words cases);

 private:
  struct Worker;

  std::string start();

  std::string path_;
  Seconds timeout_;
  std::unique_ptr<Worker> worker_;
  std::string description_;
  std::vector<uint64_t> records_;
};

}  // namespace tilecalc
