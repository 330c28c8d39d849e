#pragma once

#include "lib/sim/interface/engine.h"
#include "lib/sim/recorder.h"

// Tells the time model what an instruction costs beyond the bytes that it has touched. Each function is called before
// the instruction is checked, and only in a timed run.
namespace tilecalc::sim {

void note_work(Core& core, const ScalarAccess& access);
void note_work(Core& core, const UncachedAccess& access);
void note_work(Core& core, const QueueStep& step);
void note_work(Core& core, const Reserve& reserve);
void note_work(Core& core, const Elementwise& call);
void note_work(Core& core, const Reduction& call);
void note_work(Core& core, const Multiplication& call);
void note_work(Core& core, const Unfolding& call);
void note_work(Core& core, const VectorFunction& call);
void note_work(Core& core, const RegisterFunction& call);
void note_work(Core& core, const RegisterReduction& call);

/// A function of register instructions need not be called through `asc_vf_call`, so any run of them counts as one.
template <class Instruction>
bool starts_anew(const Core& core, const Instruction& instruction) {
  if (core.registers.of_950.function_depth > 0) return false;
  if constexpr (std::is_same_v<Instruction, VectorFunction>) return instruction.step == VectorFunction::kEnter;
  return !RegisterKinds::kHas<Instruction> && !KindList<ScalarAccess, NumberConversion>::kHas<Instruction>;
}

void note_gathering(Core& core);
void note_library_call(Core& core, const VectorWork& work);
void note_register_store(Core& core);

/// Nothing is published of the library's times, so these are counts of the basic instructions that its formulas need.
template <class Call>
constexpr VectorWork kWorkOfLibrary = {.simple = 4};
template <>
inline constexpr VectorWork kWorkOfLibrary<MatrixReduction> = {.simple = 1, .reductions = 0.25};
template <>
inline constexpr VectorWork kWorkOfLibrary<Softmax> = {.simple = 3, .slow = 2, .reductions = 0.5};
template <>
inline constexpr VectorWork kWorkOfLibrary<Normalisation> = {.simple = 7, .reductions = 0.5};
template <>
inline constexpr VectorWork kWorkOfLibrary<NormalisationGradient> = {.simple = 10, .reductions = 0.5};
template <>
inline constexpr VectorWork kWorkOfLibrary<Philox> = {.simple = 20};
template <>
inline constexpr VectorWork kWorkOfLibrary<Ranking> = {.simple = 32};
template <>
inline constexpr VectorWork kWorkOfLibrary<Sorting> = {.simple = 16};
template <>
inline constexpr VectorWork kWorkOfLibrary<Merging> = {.simple = 16};
template <>
inline constexpr VectorWork kWorkOfLibrary<Broadcasting> = {.simple = 1};
template <>
inline constexpr VectorWork kWorkOfLibrary<Padding> = {.simple = 1};

template <class Instruction>
void note_work(Core& core, const Instruction& /*instruction*/) {
  if constexpr (RegisterKinds::kHas<Instruction>) core.recorder->vector().is_function = true;
  if constexpr (LibraryKinds::kHas<Instruction> || KindList<Sorting, Merging>::kHas<Instruction>) {
    note_library_call(core, kWorkOfLibrary<Instruction>);
  } else if constexpr (KindList<Gathering, Scattering, IndexedAccess>::kHas<Instruction>) {
    note_gathering(core);
  } else if constexpr (KindList<RegisterStore, UnalignedStore, MaskTransfer>::kHas<Instruction>) {
    note_register_store(core);
  } else if constexpr (std::is_same_v<Instruction, RegisterLoad>) {
    ++core.recorder->vector().loads;
  } else if constexpr (RegisterKinds::kHas<Instruction> && !KindList<SpecialRegister, MaskMaking>::kHas<Instruction>) {
    ++core.recorder->vector().arithmetic;
  }
}

}  // namespace tilecalc::sim
