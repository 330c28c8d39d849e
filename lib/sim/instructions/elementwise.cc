#include "lib/sim/instructions/arithmetic.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

using Kind = FunctionFacts::Kind;

struct Operands {
  Local target;
  Local left;
  Local right;
};

/// On 910B, `And` and `Or` take any type with a count, and work on it as if it had 16 bits.
Elementwise as_the_device_sees(Core& core, Elementwise call) {
  const bool is_logical = call.function == Function::kAnd || call.function == Function::kOr;
  if (!is_logical || call.extent.form != Extent::kCount || kShortIntegers.has(call.target.type)) {
    return call;
  }
  if (call.target.bits != 16) {
    core.report(Hazard::kTruncated, Severity::kNote,
                "{} counts 16 bits as an element, so a count of {} covers {} elements of {}", call.name,
                call.extent.low, call.extent.low * 16 / call.target.bits, call.target.type);
  }
  for (Operand* operand : {&call.target, &call.left, &call.right}) {
    operand->type = Type::kInt16;
    operand->bits = 16;
  }
  return call;
}

/// Within one repeat, a source must be the target itself or lie apart from it. The library forbids even the first.
void check_overlap(const Core& core, const Lanes& lanes, const Local& target, const Local& source, bool takes_scratch) {
  if (!source.is_given() || source.bits != target.bits || !lanes.is_dense(target) || !lanes.is_dense(source)) return;
  const int64_t distance = std::abs(target.offset - source.offset);
  const int64_t bytes = target.bytes_of({.size = lanes.count()}).size;
  if (takes_scratch ? distance >= bytes : distance == 0 || distance >= std::min(bytes, kRepeatBytes)) return;
  core.report(Hazard::kScratchOverlap, Severity::kWarning, "{}'s dst and {} overlap, {}", core.name(), source.role,
              takes_scratch ? "which this library call forbids"
                            : fmt::format("{} bytes apart and so within one repeat", distance));
}

void compute(const Arithmetic& arithmetic, const Lanes& lanes, const Operands& operands) {
  const auto& [target, left, right] = operands;
  BatchBytes left_room;
  BatchBytes right_room;
  lanes.for_each_batch(target, {&left, &right}, [&](Range batch) {
    const std::byte* lefts = left.is_given() ? lanes.view(left, batch, left_room) : nullptr;
    const std::byte* rights = right.is_given() ? lanes.view(right, batch, right_room) : nullptr;
    lanes.update(target, batch, [&](std::byte* results) { apply(arithmetic, lefts, rights, results, batch.size); });
  });
}

}  // namespace

void execute(Core& core, const Elementwise& given) {
  core.begin(given.name, Pipe::kV);
  const Elementwise call = core.is_950() ? given : as_the_device_sees(core, given);
  const FunctionFacts& facts = facts_of(call.function);
  const Operand& source = call.left.is_given() ? call.left : call.right;
  Arithmetic arithmetic = arithmetic_of(core, call.function, call.target.type, source.type, call.right.type);
  arithmetic.scalar = call.scalar;
  arithmetic.flushes = arithmetic.flushes && !call.keeps_subnormals;
  const Lanes lanes(core, call.extent, std::max(call.target.bits, source.bits));
  if (lanes.count() == 0) return;

  const Operands operands{
      .target = lanes.operand(call.target, "dst"),
      .left = call.left.is_given() ? lanes.operand(call.left, call.right.is_given() ? "src0" : "src") : Local(),
      .right = call.right.is_given() ? lanes.operand(call.right, "src1") : Local()};
  const auto& [target, left, right] = operands;
  // The 950's library computes in registers.
  const Kind kind = core.is_950() && facts.kind != Kind::kReadsTarget ? Kind::kPlain : facts.kind;
  const bool takes_scratch =
      kind == Kind::kTakesScratch || (kind == Kind::kTakesScratchForHalf && source.type == Type::kFloat16);
  for (const Local* operand : {&left, &right}) {
    check_overlap(core, lanes, target, *operand, kind == Kind::kTakesScratch);
    if (operand->is_given()) lanes.read(*operand);
  }
  if (kind == Kind::kReadsTarget) lanes.read(target);
  if (const int64_t bytes = target.bytes_of({.size = lanes.count()}).size; takes_scratch) {
    use_scratch(core, call.scratch, bytes, {{&target, bytes}, {&left, bytes}, {&right, bytes}});
  }
  lanes.write(target);
  if (!core.is_dry()) compute(arithmetic, lanes, operands);
}

}  // namespace tilecalc::sim
