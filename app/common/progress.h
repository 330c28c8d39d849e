#pragma once

#include <atomic>
#include <cstdint>
#include <stop_token>
#include <thread>

#include "app/common/console.h"

namespace tilecalc::app {

/// Shows the current case on a terminal, after two seconds of work. Time spent waiting for input does not count.
class Progress {
 public:
  explicit Progress(Console& console);

  void working_on(int64_t ordinal) { ordinal_ = ordinal; }
  void at_point(int64_t done, int64_t points) {
    done_ = done;
    points_ = points;
  }
  void reading() { ordinal_ = kReading; }
  void waiting() { ordinal_ = 0; }

 private:
  static constexpr int64_t kReading = INT64_MAX;  // the cases are not known yet

  void tick_until(const std::stop_token& stop);

  Console& console_;
  std::atomic<int64_t> ordinal_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::atomic<int64_t> points_ = 0;
  std::jthread ticker_;  // declared last, so that the thread stops before the other members are destroyed
};

}  // namespace tilecalc::app
