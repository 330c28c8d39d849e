// Arithmetic, comparisons, casts and reductions of registers. The basic API shares their arithmetic.

#include <cmath>

#include "lib/sim/instructions/arithmetic.h"
#include "lib/sim/instructions/casts.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/registers/access.h"
#include "lib/sim/instructions/registers/elements.h"

namespace tilecalc::sim {
namespace {

const std::byte* first_or_null(const Register& source, const Elements& elements) {
  return source.data != nullptr ? elements.at(0) : nullptr;
}

template <class Value>
std::array<Value, kVectorBytes> values_of(const Register& source, Scalar scalar = {}) {
  const Elements elements = Elements::of(source, scalar);
  std::array<Value, kVectorBytes> values;
  widen(source.type, elements.at(0), std::span(values).first(elements.count()));
  return values;
}

template <class Value>
void compare(const RegisterComparison& call, MaskBits& bits) {
  const auto lefts = values_of<Value>(call.left);
  const auto rights = values_of<Value>(call.right, call.scalar);
  for (int64_t position = 0, index = 0; position < kVectorBytes;
       position += call.left.size / call.left.parts, ++index) {
    set_bit(bits, position, bit_of(*call.mask, position) && holds(call.relation, lefts[index], rights[index]));
  }
}

/// The place of a cast's operand in its register. Two numbers of 4 bits go with two of the other type.
struct CastSide {
  CastSide(const Register& own, const Register& other, int32_t layout)
      : size(int64_t{own.size} * (bits_of(other.type) == 4 ? 2 : 1)),
        room(int64_t{kVectorBytes} * own.parts),
        place(layout) {}

  int64_t size;
  int64_t room;
  int64_t place;

  int64_t count() const { return room / size; }
  int64_t offset(int64_t group, int64_t groups) const {
    const int64_t of_group = count() / groups;
    return ((group * of_group) + std::clamp<int64_t>(place, 0, of_group - 1)) * size;
  }
};

template <class Value>
Value neutral_value(Fold fold, Type type) {
  if (fold == Fold::kSum) return 0;
  if constexpr (std::is_floating_point_v<Value>) {
    return fold == Fold::kMax ? -INFINITY : INFINITY;
  } else {
    if (type == Type::kUint64 && fold == Fold::kMin) return static_cast<Value>(UINT64_MAX);
    return fold == Fold::kMax ? limits_of(type).first : limits_of(type).second;
  }
}

template <class Value>
void reduce(const RegisterReduction& call, Elements& results) {
  auto values = values_of<Value>(call.source);
  const Elements shape = Elements::zeros_like(call.source);
  const int64_t count = shape.count();
  const auto neutral = neutral_value<Value>(call.fold, call.source.type);
  for (int64_t index = 0; index < count; ++index) {
    if (!shape.is_active(*call.mask, index)) values[index] = neutral;
  }
  const std::array<int64_t, 4> sizes = {2, kBlockBytes / shape.size(), count, count};
  const int64_t size = sizes.at(call.group);
  for (int64_t group = 0; group < count / size; ++group) {
    const std::span<Value> members = std::span(values).subspan(group * size, size);
    Value result = 0;
    if (call.fold == Fold::kSum) {
      result = sum_pairwise(members, call.source.type);
    } else {
      const int64_t index = position_of_extreme<Value>(call.fold, members);
      result = members[index];
      if (size == count) results.set(1, index);
    }
    narrow(std::span<const Value>(&result, 1), call.target.type, results.at(group));
  }
}

}  // namespace

void execute(Core& core, const RegisterFunction& call) {
  core.begin(call.name, Pipe::kV);
  Arithmetic arithmetic = arithmetic_of(core, call.function, call.target.type, call.left.type, call.right.type);
  const bool reads_target = arithmetic.facts->kind == FunctionFacts::Kind::kReadsTarget;
  use_registers(core, {call.left.data, call.right.data, reads_target ? call.target.data : nullptr}, call.mask,
                call.merges ? nullptr : call.target.data);
  if (core.is_dry()) return;
  arithmetic.scalar = call.scalar;
  arithmetic.flushes = arithmetic.flushes && !call.keeps_subnormals;
  const Elements left = Elements::of(call.left);
  const Elements right = call.right.data != nullptr ? Elements::of(call.right) : left;
  Elements results = Elements::of(call.target);
  const int64_t count = std::min(left.count(), results.count());
  apply(arithmetic, left.at(0), first_or_null(call.right, right), results.at(0), count);
  results.put(call.target, call.mask, call.merges);
}

void execute(Core& core, const LongArithmetic& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.target.type, {Type::kInt32, Type::kUint32});
  use_registers(core, {call.left.data, call.right.data}, call.mask, call.target.data);
  const auto lefts = values_of<int64_t>(call.left);
  const auto rights = values_of<int64_t>(call.right);
  Elements lows = Elements::zeros_like(call.target);
  Elements highs = lows;
  MaskBits carries{.follows_values = true};
  const bool subtracts = call.function == Function::kSub;
  for (int64_t index = 0; index < lows.count(); ++index) {
    if (!lows.is_active(*call.mask, index)) continue;
    const auto left = static_cast<uint64_t>(lefts[index]);
    const auto right = static_cast<uint64_t>(subtracts ? ~rights[index] : rights[index]);
    const bool carry = call.carries != nullptr ? lows.is_active(*call.carries, index) : subtracts;
    const uint64_t result =
        call.function == Function::kMul ? left * right : (left & UINT32_MAX) + (right & UINT32_MAX) + uint64_t{carry};
    lows.set(index, result);
    highs.set(index, result >> 32U);
    set_bit(carries, index * lows.step(), result > UINT32_MAX);
  }
  lows.put(call.target.data);
  if (call.function == Function::kMul) return highs.put(call.excess);
  *static_cast<MaskBits*>(call.excess) = carries;
}

void execute(Core& core, const RegisterComparison& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.left.type, kReals);
  use_registers(core, {call.left.data, call.right.data}, call.mask);
  MaskBits bits{.follows_values = true};
  if (!core.is_dry()) with_value_type(call.left.type, [&]<class Value>(Value) { compare<Value>(call, bits); });
  *call.target = bits;
}

void execute(Core& core, const RegisterCast& call) {
  core.begin(call.name, Pipe::kV);
  const Cast cast = register_cast(core, call.target.type, call.source.type, call.rounding, call.saturates);
  use_registers(core, {call.source.data}, call.mask, call.merges ? nullptr : call.target.data);
  if (core.is_dry()) return;
  const CastSide from(call.source, call.target, call.place);
  const CastSide to(call.target, call.source, call.place);
  const int64_t groups = std::min(from.count(), to.count());
  const Elements sources = Elements::of(call.source);
  std::array<std::byte, size_t{2} * kVectorBytes> taken;
  std::array<std::byte, size_t{2} * kVectorBytes> converted{};
  copy_strided(taken.data(), from.size, sources.at(0) + from.offset(0, groups), from.room / groups, from.size, groups);
  const bool is_paired = std::min(bits_of(cast.source), bits_of(cast.target)) == 4;
  convert(cast, taken.data(), converted.data(), is_paired ? 2 * groups : groups);

  // The mask has the source's elements.
  Elements results = call.merges ? Elements::of(call.target) : Elements::zeros_like(call.target);
  std::byte* first = results.at(0) + to.offset(0, groups);
  const int64_t first_bit = from.offset(0, groups) / call.source.parts;
  const int64_t bits = kVectorBytes / groups;
  const int64_t step = to.room / groups;
  for (int64_t begin = 0, end = 0; begin < groups; begin = ++end) {
    while (end < groups && bit_of(*call.mask, first_bit + (end * bits))) ++end;
    copy_strided(first + (begin * step), step, converted.data() + (begin * to.size), to.size, to.size, end - begin);
  }
  results.put(call.target.data);
}

void execute(Core& core, const RegisterReduction& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.source.type, call.group == Reduction::kPair ? kFloats : kFloats | kIntegers | kLongIntegers);
  require_type(core, call.target.type,
               is_float(call.source.type) ? Types{call.source.type} : kIntegers | kLongIntegers);
  use_registers(core, {call.source.data}, call.mask, call.target.data);
  if (core.is_dry()) return;
  Elements results = Elements::zeros_like(call.target);
  with_value_type(call.source.type, [&]<class Value>(Value) { reduce<Value>(call, results); });
  results.put(call.target.data);
}

}  // namespace tilecalc::sim
