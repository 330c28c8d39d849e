#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/work.h"
#include "lib/sim/scheduler.h"

namespace tilecalc::sim {
namespace {

volatile std::sig_atomic_t time_is_up = 0;

/// A program's host code may touch what `GmAlloc` has given it, and faults at any other address of the device.
int64_t outside_kernel(const ScalarAccess& /*access*/) { return 0; }

/// A program's `main` may call `AscendC::printf`.
int64_t outside_kernel(const Print& print) { return std::fputs(print.text, stdout); }

[[noreturn]] void report_call_outside_kernel() {
  std::fputs("a call of Ascend C is made outside any kernel\n", stderr);
  std::abort();
}

/// The hooks offer the next turn during any long run of loads, also one of host code.
int64_t outside_kernel(const Query& query) {
  if (query.what != Query::kNextTurn) report_call_outside_kernel();
  return 0;
}

int64_t outside_kernel(const auto& /*instruction*/) { report_call_outside_kernel(); }

template <class Instruction>
int64_t carry_out(Core& core, const Instruction& instruction) {
  if constexpr (std::is_same_v<Instruction, Copy>) {
    if (copy_on_cube(core, instruction)) return 0;
  }
  if (core.is_cube() ? KindsOfVectorCore::kHas<Instruction> : CubeKinds::kHas<Instruction>) return 0;
  if (core.recorder) {
    if (starts_anew(core, instruction)) core.recorder->start_anew();
    note_work(core, instruction);
  }
  if constexpr (std::is_void_v<decltype(execute(core, instruction))>) {
    execute(core, instruction);
    return 0;
  } else {
    return execute(core, instruction);
  }
}

template <class Instruction>
int64_t handle(const void* given) {
  const auto& instruction = *static_cast<const Instruction*>(given);
  if (running_core() == nullptr) return outside_kernel(instruction);
  Core& core = *running_core();
  // A program that is built with exceptions runs its destructors as a run is ended.
  if (std::uncaught_exceptions() > 0) return 0;
  core.enter(core.run.sites.of_frame(__builtin_frame_address(0)));
  require_time(core);
  const int64_t answer = carry_out(core, instruction);
  if (core.recorder && !core.recorder->vector().is_function) core.recorder->finish();
  return answer;
}

template <class... Kinds>
constexpr std::array<Handler, sizeof...(Kinds)> table_of(KindList<Kinds...> /*kinds*/) {
  return {handle<Kinds>...};
}

}  // namespace

const Handler* instruction_table() {
  static constexpr auto kTable = table_of(InstructionKinds());
  return kTable.data();
}

void require_time(const Core& core) {
  if (time_is_up != 0) core.stop(Hazard::kKernelTimeout, "the kernel {}", timeout_text(core.run.launch));
}

void set_time_is_up(bool is_up) { time_is_up = is_up ? 1 : 0; }

}  // namespace tilecalc::sim
