#include "lib/plugin/worker/kernel/watch.h"

#include <execinfo.h>
#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <new>

#include "lib/base/numbers.h"
#include "lib/base/system/process.h"
#include "lib/plugin/worker/memory_limit.h"
#include "lib/plugin/worker/printing.h"
#include "lib/sim/fiber.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/scheduler.h"

namespace tilecalc::worker {
namespace {

/// What the handler of signals needs.
struct Watched {
  sim::Simulator* simulator = nullptr;
  sim::Sites* sites = nullptr;
  std::function<void(const sim::Outcome&)> answer{};
  const sim::Launch* launch = nullptr;
  bool limits_sleep = false;
  int sleepy_ticks = 0;
  rusage usage{};  // at the last tick
};

Watched watched;

/// A sleeping kernel uses no processor time, so the wall clock ticks this many times in the limit of a launch.
constexpr int kTicks = 16;

/// A tick counts if the kernel has given up the processor by itself, and not to wait for the disk.
bool has_slept_too_long() {
  const rusage before = watched.usage;
  getrusage(RUSAGE_THREAD, &watched.usage);
  if (watched.usage.ru_nvcsw > before.ru_nvcsw && watched.usage.ru_inblock == before.ru_inblock) ++watched.sleepy_ticks;
  return watched.sleepy_ticks > kTicks;
}

/// The engine's records grow with the tensors, and with the steps that are timed. Each core under way has a stack.
int64_t memory_allowance(const sim::Launch& launch) {
  int64_t bytes = std::max<int64_t>(launch.workspace_size, 0);
  for (const sim::LaunchTensor& tensor : launch.tensors) bytes = saturating_add(bytes, tensor.bytes);
  for (const auto& [end, allocation] : watched.simulator->allocations) bytes = saturating_add(bytes, allocation.bytes);
  const int64_t stacks = (launch.cube_cores + launch.vector_cores) * sim::kStackBytes;
  return saturating_add(saturating_multiply(bytes, 32),
                        ((launch.timing == Timing::kNone ? 2048 : 6144) * kMiB) + stacks);
}

std::string crash_text(int signal, bool lacks_memory, bool is_deep) {
  if (lacks_memory) return "keeps allocating, and is stopped at the limit of its memory";
  if (signal == SIGSEGV && is_deep) {
    return exit_text(signal) + " in calls so deep that they probably recurse without end";
  }
  return exit_text(signal);
}

bool is_timer(int signal) { return signal == SIGVTALRM || signal == SIGALRM; }

// This is no safe handler, and need not be: if it fails too, tilecalc reports the crash without its line.
void give_up(int signal) {
  const bool lacks_memory = errno == ENOMEM;
  if (signal == SIGALRM && !has_slept_too_long()) return;
  std::array<void*, 256> frames{};
  const size_t count = backtrace(frames.data(), frames.size());
  // The interrupted frame follows the system's trampoline, at a depth that a sanitizer's `backtrace` changes.
  const std::span<void*> found = std::span(frames).first(count);
  const auto trampoline = std::ranges::find(found, __builtin_return_address(0));
  const std::span<void*> outer(trampoline == found.end() ? trampoline : trampoline + 1, found.end());
  if (signal == SIGVTALRM) {
    sim::set_time_is_up(true);
    // The engine may be amid an instruction.
    if (!outer.empty() && !watched.sites->is_in_kernel(reinterpret_cast<uintptr_t>(outer.front()))) return;
  }
  lift_growth_limit();
  std::vector<uintptr_t> calls;
  for (void* frame : outer) calls.push_back(reinterpret_cast<uintptr_t>(frame) + (calls.empty() ? 1 : 0));
  const bool is_late = is_timer(signal) && !lacks_memory;
  const std::string cause =
      is_late ? timeout_text(*watched.launch) : crash_text(signal, lacks_memory, count == frames.size());
  watched.answer(watched.simulator->give_up(is_late ? Hazard::kKernelTimeout : Hazard::kKernelCrash, cause, calls));
  std::_Exit(EXIT_SUCCESS);
}

void give_up_on(int signal) {
  struct sigaction action{};
  action.sa_handler = give_up;
  action.sa_flags = SA_ONSTACK | SA_RESTART | (is_timer(signal) ? 0 : SA_RESETHAND);
  sigfillset(&action.sa_mask);
  sigaction(signal, &action, nullptr);
}

timeval timeval_of(double seconds) {
  constexpr int64_t kMicroseconds = 1'000'000;
  const auto whole = static_cast<int64_t>(std::ceil(std::min(seconds, 1e9) * kMicroseconds));
  return {.tv_sec = whole / kMicroseconds, .tv_usec = whole % kMicroseconds};
}

/// The time is this process's own, so a busy machine does not make a kernel late. 0 stops the timers.
void set_timers(double seconds) {
  const itimerval running{.it_interval = timeval_of(0.001), .it_value = timeval_of(seconds)};
  setitimer(ITIMER_VIRTUAL, &running, nullptr);
  sim::set_time_is_up(false);
  if (!watched.limits_sleep) return;
  watched.sleepy_ticks = 0;
  const timeval tick = timeval_of(seconds > 0 ? std::max(seconds / kTicks, 0.01) : 0);
  const itimerval ticking{.it_interval = tick, .it_value = tick};
  setitimer(ITIMER_REAL, &ticking, nullptr);
}

}  // namespace

void print_for_kernel(int descriptor, std::string_view text) {
  if (sim::Core* core = sim::running_core()) return sim::keep_printed(core->run, text);
  show(descriptor, text);
}

void watch(sim::Simulator& simulator, sim::Sites& sites, std::function<void(const sim::Outcome&)> answer) {
  watched = {.simulator = &simulator, .sites = &sites, .answer = std::move(answer)};
  std::set_new_handler(std::abort);  // an exception would leave the kernel's frames, and lose the line
  void* frame = nullptr;
  backtrace(&frame, 1);                              // the first call loads a library, which the handler must not do
  static std::array<std::byte, 8 * kMiB> own_stack;  // the kernel may have overflowed its own
  const stack_t stack{.ss_sp = own_stack.data(), .ss_flags = 0, .ss_size = own_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM}) give_up_on(signal);
}

void limit_sleep() {
  watched.limits_sleep = true;
  give_up_on(SIGALRM);
}

sim::Outcome launch_in_time(const sim::Launch& launch, int file) {
  watched.launch = &launch;
  limit_growth(memory_allowance(launch));
  errno = 0;
  sim::Outcome outcome = watched.simulator->launch(launch, file, [&] { set_timers(launch.time_limit); });
  set_timers(0);
  lift_growth_limit();
  return outcome;
}

}  // namespace tilecalc::worker
