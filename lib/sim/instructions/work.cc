#include "lib/sim/instructions/work.h"

#include "lib/sim/instructions/functions.h"

namespace tilecalc::sim {
namespace {

bool is_slow(Function function) {
  using enum Function;
  return function == kDiv || function == kExp || function == kLn || function == kSqrt || function == kExpSub;
}

/// Most of the library's functions are polynomials, after a reduction of the argument.
VectorWork work_of_library(Function function) {
  using enum Function;
  switch (function) {
    case kLog:
    case kLog2:
    case kLog10: return {.simple = 1, .slow = 1};
    case kFloor:
    case kCeil:
    case kRound:
    case kTrunc:
    case kClampMax:
    case kClampMin: return {.simple = 1};
    case kXor:
    case kSign:
    case kFrac:
    case kReGlu: return {.simple = 4};
    case kSigmoid:
    case kSilu:
    case kSwish:
    case kSwiGlu:
    case kTanh:
    case kSinh:
    case kCosh: return {.simple = 4, .slow = 2};
    case kGelu:
    case kFasterGelu:
    case kFasterGeluV2:
    case kGeGlu: return {.simple = 7, .slow = 2};
    default: return {.simple = 20, .slow = 2};
  }
}

void spend(Core& core, double timing::Figures::* cycles) {
  timing::TrackWriter& track = core.recorder->track;
  track.spend(track.figures().*cycles);
}

void leave_unchecked(Core& core, std::string_view kind) { core.recorder->shared.recording.leave_unchecked(kind); }

}  // namespace

void note_work(Core& core, const ScalarAccess& /*access*/) { spend(core, &timing::Figures::access_cycles); }

void note_work(Core& core, const UncachedAccess& /*access*/) { spend(core, &timing::Figures::ub_load_latency); }

void note_work(Core& core, const QueueStep& step) {
  if (step.step != QueueStep::kGet) spend(core, &timing::Figures::queue_cycles);
}

void note_work(Core& core, const Reserve& /*reserve*/) { spend(core, &timing::Figures::queue_cycles); }

void note_work(Core& core, const Elementwise& call) {
  VectorWork& work = core.recorder->vector().work;
  if (call.function >= Function::kSin) {
    note_library_call(core, work_of_library(call.function));
  } else if (is_slow(call.function)) {
    work = {.slow = 1, .element_bytes = std::max(call.target.bits / 8, 1)};
  } else if (!core.is_950() && facts_of(call.function).kind == FunctionFacts::Kind::kReadsTarget) {
    core.recorder->vector().cycles_of_repeat = 1;
  }
}

void note_work(Core& core, const Reduction& call) {
  leave_unchecked(core, kReductions);
  if (call.group >= Reduction::kRepeat) core.recorder->vector().work = {.reductions = 1};
}

void note_work(Core& core, const Multiplication& call) {
  if (call.left.type == Type::kFloat32) leave_unchecked(core, kFloat32Products);
  const auto terms = static_cast<double>(call.k) / (call.kind == Multiplication::kSparse ? 2 : 1);
  core.recorder->set_cost(mmad_cost(core.recorder->track.figures(), static_cast<double>(call.m),
                                    static_cast<double>(call.n), terms, std::max(call.left.bits, 1),
                                    core.cube.settings.has_hf32));
}

// Products use this load too, with a window of one pixel.
void note_work(Core& core, const Unfolding& call) {
  if (call.vertical.size > 1 || call.horizontal.size > 1) leave_unchecked(core, kConvolutions);
}

void note_work(Core& core, const VectorFunction& call) {
  VectorTally& tally = core.recorder->vector();
  tally.is_function = true;
  if (call.step == VectorFunction::kAwaitStores) ++tally.barriers;
}

// Integers have no instruction that divides, and those of 64 bits are worked on as two words.
void note_work(Core& core, const RegisterFunction& call) {
  constexpr double kInstructionsOfBit = 4;  // a shift, a comparison, a subtraction and a selection
  const bool is_long = call.left.size == sizeof(int64_t);
  const bool is_long_division = call.function == Function::kDiv && !is_float(call.left.type);
  if (is_long || is_long_division) leave_unchecked(core, "arithmetic that is made of several instructions");
  double cycles = is_slow(call.function) ? slow_repeat_cycles(core.recorder->track.figures(), call.left.size) : 1;
  if (is_long_division) cycles = kInstructionsOfBit * call.left.size * 8;
  VectorTally& tally = core.recorder->vector();
  tally.is_function = true;
  tally.arithmetic += is_long ? 2 * cycles : cycles;
}

void note_work(Core& core, const RegisterReduction& /*call*/) {
  leave_unchecked(core, kReductions);
  VectorTally& tally = core.recorder->vector();
  tally.is_function = true;
  tally.arithmetic += core.recorder->track.figures().reduce_repeat_cycles;
}

void note_gathering(Core& core) {
  leave_unchecked(core, "gathering and scattering");
  const double cycles = core.recorder->track.figures().gather_repeat_cycles;
  VectorTally& tally = core.recorder->vector();
  tally.cycles_of_repeat = cycles - 1;
  tally.arithmetic += cycles;
  core.recorder->take_write_turns();
}

void note_library_call(Core& core, const VectorWork& work) {
  leave_unchecked(core, "the high-level library's vector calls");
  core.recorder->vector().work = work;
  core.recorder->vector().work.is_fused = core.is_950();
}

void note_register_store(Core& core) { core.recorder->vector().stores += core.recorder->take_write_turns(); }

}  // namespace tilecalc::sim
