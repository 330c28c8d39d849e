// The bounds of a vector function, and the registers that outlive it.

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"

namespace tilecalc::sim {

// A whole function is one instruction of the vector pipe. `Core::begin` gives its parts one time.
void execute(Core& core, const VectorFunction& call) {
  StateOf950& state = core.registers.of_950;
  if (call.step == VectorFunction::kAwaitStores || state.function_depth == 0) ++state.period;
  if (call.step == VectorFunction::kLeave) {
    end_loads(core);
    --state.function_depth;
  }
  if (call.step != VectorFunction::kEnter) return;
  core.begin("a vector function", Pipe::kV);
  ++state.function_depth;
}

int64_t execute(Core& core, const SpecialRegister& call) {
  StateOf950& state = core.registers.of_950;
  constexpr uint64_t kAtomicBits = 0x7C0;
  switch (call.step) {
    case SpecialRegister::kSetControl:
      if ((call.bits & call.field & kAtomicBits) != 0) core.refuse("atomic copies that are set through SetCtrlSpr");
      state.control = (state.control & ~call.field) | (call.bits & call.field);
      return 0;
    case SpecialRegister::kResetControl:
      state.control = (state.control & ~call.field) | (StateOf950::kOverrulesCasts & call.field);
      return 0;
    case SpecialRegister::kGetControl: return static_cast<int64_t>(state.control & call.field);
    case SpecialRegister::kClearCount: state.squeezed_offset = state.squeezed_bytes = 0; return 0;
    default:
      // Reading a register of the vector unit waits for that unit.
      core.clocks.order(Pipe::kV, Pipe::kS);
      return state.squeezed_offset + state.squeezed_bytes;
  }
}

}  // namespace tilecalc::sim
