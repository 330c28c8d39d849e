// What the scalar unit does by itself: questions, settings, and single loads and stores.

#include <bit>

#include "lib/base/numbers.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

constexpr size_t kMostPrinted = 64 * kKiB;

/// The engine has no time. The counter only grows, so that a kernel which waits for it goes on.
constexpr int64_t kCyclesBetweenReadings = 100;

/// A dry run has what the host has put in memory, and nothing that a kernel has.
bool has_known_values(const GlobalTensor& tensor, const Habits& habits) {
  if (tensor.allocation == nullptr) return tensor.role == Role::kConstant;
  return tensor.starts_defined && !tensor.allocation->is_computed && !habits.written_inputs.contains(tensor.number);
}

}  // namespace

int64_t execute(Core& core, const Query& query) {
  const GlobalTensor& workspace = core.run.memory.workspace();
  switch (query.what) {
    case Query::kBlockIndex: return core.run.index_of_core(core.number());
    case Query::kBlock: return core.block();
    case Query::kSubBlockIndex: return core.is_cube() ? 0 : core.slot();
    case Query::kSubBlockCount: return core.is_cube() ? 1 : core.run.mix.vectors;
    case Query::kTilingKey: return static_cast<int64_t>(core.run.launch.key);
    case Query::kBlockCount: return core.run.launch.block_dim;
    case Query::kCycle: return core.registers.cycle += kCyclesBetweenReadings;
    case Query::kWorkspace: return reinterpret_cast<intptr_t>(workspace.data + workspace.origin);
    case Query::kSystemWorkspace: return reinterpret_cast<intptr_t>(workspace.data);
    case Query::kNextTurn: core.pause(); return 0;
    default: core.need_values();
  }
  // Reading a register of the vector unit waits for that unit.
  core.clocks.order(Pipe::kV, Pipe::kS);
  const Registers& registers = core.registers;
  if (query.what == Query::kMerged) return std::bit_cast<int64_t>(registers.merged);
  if (query.what == Query::kExtremeIndex) return registers.extreme_index;
  return std::bit_cast<int64_t>(query.what == Query::kSum ? registers.sum : registers.extreme);
}

void execute(Core& core, const ScalarAccess& access) {
  core.begin(access.name, Pipe::kS);
  if (access.buffer != 0 || core.is_local(access.address)) {
    const Local place = core.local({.address = access.address, .buffer = access.buffer, .bits = 8}, "element", 1);
    return access.is_store ? core.store(place, access.bytes) : core.load(place, access.bytes);
  }
  const Global place = core.global(access.address, "element");
  if (access.is_store) return core.write(place, access.bytes, static_cast<const std::byte*>(access.value));
  core.read(place, access.bytes);
  if (!has_known_values(*place.tensor, core.run.habits)) core.need_values();
}

int64_t execute(Core& core, const Peek& peek) {
  core.begin("DumpTensor", Pipe::kS);
  const std::optional<MemoryKind> memory = core.run.space.memory_at(peek.address);
  if (!memory) return static_cast<int64_t>(peek.address);
  const Local place = core.local_in(*memory, {.address = peek.address, .bits = 8}, "tensor", 1);
  const int64_t first = place.offset - base_of(*memory);
  return first >= 0 && peek.bytes <= place.memory->facts.size - first ? reinterpret_cast<intptr_t>(place.data) : 0;
}

void execute(Core& core, const Setting& setting) {
  Registers& registers = core.registers;
  switch (setting.what) {
    case Setting::kCounterMode: registers.is_counter_mode = setting.low != 0; break;
    case Setting::kMaskBits: registers.mask = {setting.low, setting.high}; break;
    case Setting::kMaskLength: registers.mask = leading_bits(std::min(setting.low, setting.high)); break;
    case Setting::kDequantScale: registers.dequant_scale = Scalar{setting.low}; break;
    case Setting::kPadding: registers.padding = Scalar{setting.low}; break;
  }
}

void execute(Core& core, const AtomicMode& mode) {
  core.begin("atomic copy", Pipe::kS);
  if (mode.fold != Fold::kNone) {
    require_type(core, mode.type, kFloats | kSignedIntegers | Types{Type::kBfloat16, Type::kInt8});
  }
  core.registers.atomic = mode;
}

void keep_printed(Run& run, std::string_view text) {
  if (run.printed.size() >= kMostPrinted) return;
  run.printed += text.substr(0, kMostPrinted);
  if (run.printed.size() >= kMostPrinted) run.printed += "\n(the rest of what the kernel prints is left out)\n";
}

void execute(Core& core, const Print& print) { keep_printed(core.run, print.text); }

void execute(Core& core, const Halt& halt) {
  if (halt.is_fault) core.stop(Hazard::kKernelCrash, "the kernel {}", printable(halt.text));
  core.refuse(halt.text);
}

void execute(Core& core, const TypeDeclaration& declaration) {
  std::optional<TypeDeclaration>& known = core.run.habits.type;
  if (known && (known->is_for_key || !declaration.is_for_key)) return;
  known = declaration;
  const CoreMix mix = core.run.mix;
  if (declaration.mix.cubes != mix.cubes || declaration.mix.vectors != mix.vectors) throw StartAgain();
}

}  // namespace tilecalc::sim
