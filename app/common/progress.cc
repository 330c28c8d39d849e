#include "app/common/progress.h"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "lib/base/format.h"
#include "lib/base/numbers.h"

namespace tilecalc::app {

Progress::Progress(Console& console) : console_(console) {
  if (console.can_show_status()) ticker_ = std::jthread([this](const std::stop_token& stop) { tick_until(stop); });
}

void Progress::tick_until(const std::stop_token& stop) {
  using namespace std::chrono_literals;
  constexpr auto kTick = 200ms;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any alarm;
  auto worked = 0ms;
  while (!alarm.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); })) {
    const int64_t ordinal = ordinal_;
    if (ordinal > 0) worked += kTick;
    if (ordinal > 0 && worked >= 2s) {
      const int64_t done = done_;
      const int64_t points = points_;
      const std::string sweep =
          points > 0 ? fmt::format(", {} of {} points ({})", done, points, percent_text(share_of(done, points))) : "";
      console_.show_status(fmt::format("{}{}, {} s", ordinal == kReading ? "reading" : fmt::format("case {}", ordinal),
                                       sweep, worked / 1s));
    } else {
      console_.clear_status();
    }
  }
  console_.clear_status();
}

}  // namespace tilecalc::app
