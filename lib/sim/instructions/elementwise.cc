#include "lib/sim/instructions/functions.h"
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

/// `And` and `Or` take any type with a count, and work on it as if it had 16 bits.
Elementwise as_the_device_sees(Core& core, Elementwise call) {
  const bool is_logical = call.function == Function::kAnd || call.function == Function::kOr;
  if (!is_logical || call.extent.form != Extent::kCount || Types{Type::kInt16, Type::kUint16}.has(call.target.type)) {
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

void check_types(const Core& core, Function function, Type target, Type source) {
  require_type(core, source, facts_of(function).types);
  bool fits = target == source;
  if (function == Function::kAxpy || function == Function::kMulAddDst) fits = fits || target == Type::kFloat32;
  if (function == Function::kMulCast) fits = source == Type::kFloat16 && kBytes.has(target);
  if (function == Function::kAddReluCast || function == Function::kSubReluCast) {
    fits = target == (source == Type::kFloat32 ? Type::kFloat16 : Type::kInt8);
  }
  if (!fits) core.stop(Hazard::kUnsupportedType, "this chip has no {} from {} to {}", core.name(), source, target);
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

template <class Value>
void compute(const Elementwise& call, const Lanes& lanes, const Operands& operands, Type type, Loop<Value> loop) {
  const auto& [target, left, right] = operands;
  const auto scalar = value_at<Value>(type, &call.scalar);
  Batch<Value> lefts;
  Batch<Value> rights;
  Batch<Value> results;
  if (!left.is_given()) std::fill_n(lefts.begin(), std::min(lanes.count(), kBatchLanes), scalar);
  if (!right.is_given()) std::fill_n(rights.begin(), std::min(lanes.count(), kBatchLanes), scalar);
  lanes.for_each_batch(target, {&left, &right}, [&](Range batch) {
    if (left.is_given()) lanes.load(left, batch, lefts);
    if (right.is_given()) lanes.load(right, batch, rights);
    if (facts_of(call.function).kind == Kind::kReadsTarget) lanes.load(target, batch, results);
    const std::span<Value> values = std::span(results).first(batch.size);
    loop(values, lefts.data(), rights.data(), static_cast<float>(scalar));
    lanes.store(values, batch, target);
  });
}

}  // namespace

void execute(Core& core, const Elementwise& given) {
  core.begin(given.name, Pipe::kV);
  const Elementwise call = as_the_device_sees(core, given);
  const FunctionFacts& facts = facts_of(call.function);
  const Operand& source = call.left.is_given() ? call.left : call.right;
  check_types(core, call.function, call.target.type, source.type);
  const Lanes lanes(core, call.extent, std::max(call.target.bits, source.bits));
  if (lanes.count() == 0) return;

  const Operands operands{
      .target = lanes.operand(call.target, "dst"),
      .left = call.left.is_given() ? lanes.operand(call.left, call.right.is_given() ? "src0" : "src") : Local(),
      .right = call.right.is_given() ? lanes.operand(call.right, "src1") : Local()};
  const auto& [target, left, right] = operands;
  const bool takes_scratch =
      facts.kind == Kind::kTakesScratch || (facts.kind == Kind::kTakesScratchForHalf && source.type == Type::kFloat16);
  for (const Local* operand : {&left, &right}) {
    check_overlap(core, lanes, target, *operand, facts.kind == Kind::kTakesScratch);
    if (operand->is_given()) lanes.read(*operand);
  }
  if (facts.kind == Kind::kReadsTarget) lanes.read(target);
  if (const int64_t bytes = target.bytes_of({.size = lanes.count()}).size; takes_scratch) {
    use_scratch(core, call.scratch, bytes, {{&target, bytes}, {&left, bytes}, {&right, bytes}});
  }
  lanes.write(target);
  if (core.is_dry()) return;
  // A result of another type saturates, as it does when it comes from a float.
  if (is_float(source.type) || target.type != source.type) {
    return compute(call, lanes, operands, source.type, facts.on_floats);
  }
  compute(call, lanes, operands, source.type, facts.on_integers);
}

}  // namespace tilecalc::sim
