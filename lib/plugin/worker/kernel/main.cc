// The kernel's worker is the only process in which a user's kernel runs. It loads one compiled kernel, and answers each
// `Launch` with an `Outcome`. If the kernel crashes or hangs, it answers from the signal's handler, and ends.

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <cstdio>

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/worker/debug_info.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/simulator.h"

namespace tilecalc::worker {
namespace {

/// The addresses of the loaded kernel.
struct Library {
  uintptr_t first = 0;
  uintptr_t end = 0;
};

// The handler of signals needs these.
sim::Simulator* simulator = nullptr;
const sim::Launch* launch = nullptr;
Library library;

void answer(const sim::Outcome& outcome) {
  protocol::Encoder encoder;
  encoder.write(outcome);
  protocol::send_packet(protocol::kSocketDescriptor, encoder.units());
}

// This is no safe handler, and need not be: if it fails too, tilecalc reports the crash without its line.
void give_up(int signal) {
  std::array<void*, 64> frames{};
  const size_t count = backtrace(frames.data(), frames.size());
  // The interrupted frame follows the system's trampoline, at a depth that a sanitizer's `backtrace` changes.
  const std::span<void*> found = std::span(frames).first(count);
  const auto trampoline = std::ranges::find(found, __builtin_return_address(0));
  const std::span<void*> outer(trampoline == found.end() ? trampoline : trampoline + 1, found.end());
  if (signal == SIGVTALRM) {
    sim::set_time_is_up(true);
    const uintptr_t interrupted = outer.empty() ? library.first : reinterpret_cast<uintptr_t>(outer.front());
    if (interrupted < library.first || interrupted >= library.end) return;  // the engine is amid an instruction
  }
  std::vector<uintptr_t> calls;
  for (void* frame : outer) calls.push_back(reinterpret_cast<uintptr_t>(frame) + (calls.empty() ? 1 : 0));
  answer(signal == SIGVTALRM ? simulator->give_up(Hazard::kKernelTimeout, timeout_text(*launch), calls)
                             : simulator->give_up(Hazard::kKernelCrash, exit_text(signal), calls));
  std::_Exit(EXIT_SUCCESS);
}

void prepare_process() {
  become_worker();
  void* frame = nullptr;
  backtrace(&frame, 1);                              // the first call loads a library, which the handler must not do
  static std::array<std::byte, 8 * kMiB> own_stack;  // the kernel may have overflowed its own
  const stack_t stack{.ss_sp = own_stack.data(), .ss_flags = 0, .ss_size = own_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGVTALRM}) {
    struct sigaction action{};
    action.sa_handler = give_up;
    action.sa_flags = SA_ONSTACK | SA_RESTART | (signal != SIGVTALRM ? SA_RESETHAND : 0);
    sigfillset(&action.sa_mask);
    sigaction(signal, &action, nullptr);
  }
}

/// The time is this process's own, so a busy machine does not make a kernel late. 0 stops the timer.
void set_timer(double seconds) {
  constexpr int64_t kMicroseconds = 1'000'000;
  const auto whole = static_cast<int64_t>(std::ceil(std::min(seconds, 1e9) * kMicroseconds));
  const itimerval timer{.it_interval = {.tv_sec = 0, .tv_usec = 1000},
                        .it_value = {.tv_sec = whole / kMicroseconds, .tv_usec = whole % kMicroseconds}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  sim::set_time_is_up(false);
}

void serve(const char* path) {
  void* loaded = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (loaded == nullptr) fail("cannot load the kernel: {}", printable(dlerror()));
  auto* engine = static_cast<sim::Engine*>(dlsym(loaded, "tilecalc_engine"));
  auto* entry = reinterpret_cast<sim::Entry*>(dlsym(loaded, "tilecalc_entry"));
  Dl_info facts{};
  if (engine == nullptr || entry == nullptr || engine->size != sizeof(sim::Engine) || dladdr(engine, &facts) == 0) {
    fail("{} is no kernel of this tilecalc", printable(path));
  }
  // A library's data follows its code.
  library = {.first = reinterpret_cast<uintptr_t>(facts.dli_fbase), .end = reinterpret_cast<uintptr_t>(engine)};

  sim::AddressSpace space;
  *engine = {.table = sim::instruction_table(),
             .first_address = space.address_of(0),
             .address_count = sim::AddressSpace::kAddresses};
  const DebugInfo debug_info(path, engine);
  sim::Sites sites(library.first, library.end, [&](uintptr_t address) { return debug_info.line_at(address); });
  sim::Simulator own(space, sites, [entry](sim::Core& core, uint8_t* const* arguments) {
    entry(arguments);
    finish_block(core);
  });
  sim::Launch next;
  simulator = &own;
  launch = &next;
  for (std::vector<uint64_t> packet; protocol::receive_packet(protocol::kSocketDescriptor, packet);) {
    protocol::Decoder(packet).read(next);
    const sim::Outcome outcome = own.launch(next, protocol::kSharedDescriptor, [&] { set_timer(next.time_limit); });
    set_timer(0);
    answer(outcome);
  }
  std::_Exit(EXIT_SUCCESS);  // a kernel's static objects would call the engine as they end
}

}  // namespace
}  // namespace tilecalc::worker

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the handler of SIGABRT reports it
  using namespace tilecalc;
  if (argc != 2) {
    std::fputs("tilecalc starts this program by itself, to run a kernel\n", stderr);
    return EXIT_FAILURE;
  }
  worker::prepare_process();
  try {
    worker::serve(argv[1]);
  } catch (const Error& error) {
    std::vector<uint64_t> packet;
    protocol::receive_packet(protocol::kSocketDescriptor, packet);
    worker::answer({.end = sim::Outcome::End::kRefused, .refusal = error.what(), .ends_process = true});
  }
  return EXIT_FAILURE;
}
