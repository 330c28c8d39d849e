#include "app/common/interruption.h"

#include <atomic>
#include <chrono>

#include "lib/base/system/temporary.h"

namespace tilecalc::app {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<Clock::time_point> first_request;  // the clock's epoch until Ctrl-C is pressed

// One key press can arrive as two signals: `timeout` sends one to its child and one to the whole group.
void on_interrupt(int signal) {
  Clock::time_point first{};
  if (first_request.compare_exchange_strong(first, Clock::now())) return;
  if (Clock::now() - first < std::chrono::seconds(1)) return;
  end_by_signal(signal);
}

}  // namespace

Interruption::Interruption(Calls calls) {
  first_request = Clock::time_point();
  struct sigaction action{};
  action.sa_handler = is_ignored(SIGINT) ? SIG_IGN : on_interrupt;
  action.sa_flags = calls == Calls::kResume ? SA_RESTART : 0;
  sigaction(SIGINT, &action, &previous_);
}

// After Ctrl-C the handler stays installed, because the duplicate signal may still be on its way.
Interruption::~Interruption() {
  if (!requested()) sigaction(SIGINT, &previous_, nullptr);
}

bool Interruption::requested() { return first_request.load() != Clock::time_point(); }

}  // namespace tilecalc::app
