#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <thread>

#include "app/common/console.h"

namespace tilecalc::app {

/// Shows on a terminal which case is being worked on, once the work has taken two seconds. Waiting for input is no
/// work.
class Progress {
 public:
  explicit Progress(Console& console);

  void working_on(int64_t ordinal) { ordinal_ = ordinal; }

  /// Of the case's sweep.
  void at_point(int64_t done, int64_t points) {
    done_ = done;
    points_ = points;
  }
  void waiting() { ordinal_ = 0; }

 private:
  void tick_until(const std::stop_token& stop);

  Console& console_;
  std::atomic<int64_t> ordinal_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::atomic<int64_t> points_ = 0;
  std::jthread ticker_;  // last, so that it stops first
};

}  // namespace tilecalc::app
