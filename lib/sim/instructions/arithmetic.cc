#include "lib/sim/instructions/arithmetic.h"

#include <cfloat>
#include <cmath>
#include <complex>

#include "lib/base/system/caches.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

using enum Function;

bool can_give(const Core& core, Function function, Type target, Type source) {
  const bool narrows_long = core.is_950() && source == Type::kInt64 && Types{Type::kInt32, Type::kFloat32}.has(target);
  switch (function) {
    case kAxpy:
    case kMulAddDst: return target == source || (target == Type::kFloat32 && is_float(source));
    case kExpSub: return target == source || target == Type::kFloat32;
    case kAbs: return target == part_of(source);
    case kMulCast:
      return narrows_long || (source == Type::kFloat16 && kBytes.has(target)) ||
             (core.is_950() && source == Type::kFloat32 && target == Type::kFloat16);
    case kAddReluCast:
    case kSubReluCast:
      return source == Type::kInt64 ? narrows_long
                                    : target == (source == Type::kFloat32 ? Type::kFloat16 : Type::kInt8);
    default: return target == source;
  }
}

/// The bitwise functions see only a type's size.
Type as_bits(Type type) {
  if (type == Type::kBool) return Type::kUint8;
  if (!is_float(type)) return type;
  return type == Type::kFloat32 ? Type::kUint32 : Type::kUint16;
}

void flush(std::span<float> values) {
  for (float& value : values) value = std::abs(value) < FLT_MIN ? std::copysign(0.0F, value) : value;
}

template <class Value>
std::span<Value> take(const std::byte* first, Type type, Scalar scalar, int64_t count, Batch<Value>& room) {
  const std::span<Value> values = std::span(room).first(count);
  first != nullptr ? widen(type, first, values)
                   : static_cast<void>(std::ranges::fill(values, value_at<Value>(type, &scalar)));
  return values;
}

void apply_to_integers(const Arithmetic& call, Loop<int64_t> loop, const std::byte* left, const std::byte* right,
                       std::byte* results, int64_t count) {
  Batch<int64_t> left_room;
  Batch<int64_t> right_room;
  Batch<int64_t> result_room;
  const std::span<int64_t> lefts = take(left, call.left, call.scalar, count, left_room);
  const std::span<int64_t> rights = take(right, call.right, call.scalar, call.facts->is_unary ? 0 : count, right_room);
  const std::span<int64_t> values = std::span(result_room).first(count);
  if (call.facts->kind == FunctionFacts::Kind::kReadsTarget) widen(call.target, results, values);
  loop(values, lefts.data(), rights.data(), 0);
  if (call.saturates) saturate(values, call.target);
  narrow(values, call.target, results);
}

/// Float32 is computed where it lies, unless a result could overwrite a later element of a source.
void apply_to_floats(const Arithmetic& call, const std::byte* left, const std::byte* right, std::byte* results,
                     int64_t count) {
  const FunctionFacts& facts = *call.facts;
  alignas(kCacheLineBytes) std::array<Batch<float>, 3> rooms;
  const auto values_of = [&](const std::byte* first, Type type, Batch<float>& room) {
    const auto lead = reinterpret_cast<uintptr_t>(results) - reinterpret_cast<uintptr_t>(first);
    if (first != nullptr && type == Type::kFloat32 && !call.flushes && (lead == 0 || lead >= count * sizeof(float))) {
      return reinterpret_cast<const float*>(first);
    }
    const std::span<float> values = take(first, type, call.scalar, count, room);
    if (call.flushes) flush(values);
    return static_cast<const float*>(values.data());
  };
  const bool needs_right = !facts.is_unary && (right != nullptr || !facts.is_binary || call.flushes);
  const float* lefts = values_of(left, call.left, rooms[0]);
  const float* rights = needs_right ? values_of(right, call.right, rooms[1]) : nullptr;
  const bool is_in_place = call.target == Type::kFloat32;
  const std::span<float> values(is_in_place ? reinterpret_cast<float*>(results) : rooms[2].data(), count);
  if (!is_in_place && facts.kind == FunctionFacts::Kind::kReadsTarget) widen(call.target, results, values);
  (call.is_fused ? facts.fused : facts.on_floats)(values, lefts, rights, value_at<float>(call.left, &call.scalar));
  if (call.flushes) flush(values);
  if (call.saturates) saturate(values, call.target);
  if (!is_in_place) narrow(values, call.target, results);
}

void apply_to_complex(const Arithmetic& call, const std::byte* left, const std::byte* right, std::byte* results,
                      int64_t count) {
  const Type part = part_of(call.left);
  const int64_t size = bits_of(call.left) / 8;
  const auto element = [&](const std::byte* first, int64_t index) {
    std::array<float, 2> parts{};
    widen(part, first != nullptr ? first + (index * size) : reinterpret_cast<const std::byte*>(&call.scalar), parts);
    return std::complex(parts[0], parts[1]);
  };
  for (int64_t index = 0; index < count; ++index) {
    std::complex<float> value = element(left, index);
    switch (call.facts->function) {
      case kAdd: value += element(right, index); break;
      case kSub: value -= element(right, index); break;
      case kMul: value *= element(right, index); break;
      case kDiv: value /= element(right, index); break;
      default: value = std::abs(value);
    }
    const std::array parts = {value.real(), value.imag()};
    const int64_t kept = call.target == part ? 1 : 2;
    narrow(std::span(parts).first(kept), part, results + (index * kept * size / 2));
  }
}

}  // namespace

Arithmetic arithmetic_of(const Core& core, Function function, Type target, Type left, Type right) {
  const FunctionFacts& facts = facts_of(function);
  require_type(core, left, core.is_950() ? types_on_950(facts) : facts.types);
  if (!can_give(core, function, target, left)) {
    core.stop(Hazard::kUnsupportedType, "this chip has no {} from {} to {}", core.name(), left, target);
  }
  const bool is_shift = function == kShiftLeft || function == kShiftRight;
  if (is_shift && right != Type::kOther) require_type(core, right, kAllIntegers);
  Arithmetic arithmetic{
      .facts = &facts, .target = target, .left = left, .right = is_shift && right != Type::kOther ? right : left};
  if (facts.on_floats == nullptr && !is_shift) arithmetic.target = arithmetic.left = arithmetic.right = as_bits(left);
  const StateOf950& state = core.registers.of_950;
  arithmetic.saturates = is_float(target) ? target == Type::kFloat16 && !state.has(StateOf950::kFloatsOverflow)
                                          : facts.on_floats != nullptr && state.has(StateOf950::kIntegersSaturate);
  if (!core.is_950()) return arithmetic;
  arithmetic.is_fused = facts.fused != nullptr;
  arithmetic.flushes = left == Type::kFloat32 && (function == kDiv || (kExp <= function && function <= kReciprocal) ||
                                                  (kLog <= function && function <= kLog10));
  return arithmetic;
}

void apply(const Arithmetic& arithmetic, const std::byte* left, const std::byte* right, std::byte* results,
           int64_t count) {
  const FunctionFacts& facts = *arithmetic.facts;
  if (kComplexes.has(arithmetic.left)) return apply_to_complex(arithmetic, left, right, results, count);
  if (is_float(arithmetic.left)) return apply_to_floats(arithmetic, left, right, results, count);
  // A result of another type saturates, as it does when it comes from a float.
  Arithmetic whole = arithmetic;
  whole.saturates = !is_float(whole.target) && (whole.saturates || whole.target != whole.left);
  apply_to_integers(whole, whole.left == Type::kUint64 ? facts.on_unsigned : facts.on_integers, left, right, results,
                    count);
}

}  // namespace tilecalc::sim
