#ifndef TILECALC_KERNEL_ENGINE_H_
#define TILECALC_KERNEL_ENGINE_H_

// Turns what a kernel passes into the engine's instructions. Nothing in these headers checks or computes.

#include "language.h"
#include "number_types.h"
#include "tilecalc/interface/engine.h"

/// Marks a function whose own loads and stores must not reach the hooks.
#define TILECALC_UNWATCHED __attribute__((no_sanitize("thread")))

extern "C" [[gnu::visibility("default")]] tilecalc::sim::Engine tilecalc_engine;

namespace tilecalc_kernel {

using namespace tilecalc::sim;

template <class Instruction>
TILECALC_UNWATCHED int64_t Issue(const Instruction& instruction) {
  constexpr int kPosition = InstructionKinds::position_of<Instruction>();
  return tilecalc_engine.table[kPosition](&instruction);
}

/// In the order of `Type`.
using KnownTypes = KindList<float, half, bfloat16_t, double, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                            uint32_t, uint64_t, bool, int4b_t, Hifloat8, Float8E4m3, Float8E5m2, Float8E8m0, Float4E2m1,
                            Float4E1m2, Complex<half>, Complex<float>>;

template <class T>
inline constexpr Type kTypeOf = static_cast<Type>(KnownTypes::position_of<std::remove_cv_t<T>>());

template <>
inline constexpr Type kTypeOf<Int4Pair> = Type::kInt4;

template <class T>
inline constexpr int32_t kBitsOf = kIsHalfByte<T> ? 4 : 8 * sizeof(T);

template <class T>
using IfNumber = std::enable_if_t<std::is_convertible_v<T, double> || kIsComplex<T>, int>;

template <class T, class Number>
TILECALC_UNWATCHED Scalar ScalarOf(Number number) {
  const auto value = static_cast<T>(number);
  Scalar scalar;
  __builtin_memcpy(&scalar.bytes, &value, sizeof(T) < sizeof scalar.bytes ? sizeof(T) : sizeof scalar.bytes);
  return scalar;
}

template <class T>
T ValueOf(int64_t bytes) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &bytes, sizeof(T));
  return value;
}

inline uint8_t SmallFloatBits(Type type, float value) {
  return Issue(NumberConversion{type, Type::kFloat32, ScalarOf<float>(value)});
}

inline float SmallFloatValue(Type type, uint8_t bits) {
  return ValueOf<float>(Issue(NumberConversion{Type::kFloat32, type, {bits}}));
}

/// A whole number of any type, as a count or a stride. Braces would refuse to narrow an unsigned one to int64.
struct Whole {
  template <class Number, IfNumber<Number> = 0>
  TILECALC_UNWATCHED constexpr Whole(Number given) : value(static_cast<int64_t>(given)) {}

  TILECALC_UNWATCHED constexpr operator int64_t() const { return value; }

  int64_t value;
};

/// The mask of a vector call: a number of leading elements, or two words of bits.
struct Mask {
  template <class Number, IfNumber<Number> = 0>
  Mask(Number leading) : extent{Extent::kLeading, static_cast<uint64_t>(leading)} {}
  Mask(const uint64_t* bits) : extent{Extent::kBits, bits[0], bits[1]} {}

  /// Unless `is_set`, the call follows the core's mask.
  Extent For(int64_t repeats, bool is_set = true) const {
    return {is_set ? extent.form : Extent::kCoreMask, extent.low, extent.high, repeats};
  }

  Extent extent;
};

TILECALC_UNWATCHED inline Extent Count(int64_t count, bool is_set = true) {
  return {is_set ? Extent::kCount : Extent::kCoreMask, static_cast<uint64_t>(count)};
}

constexpr Pipe PipeOf(pipe_t pipe) {
  constexpr Pipe kPipes[] = {Pipe::kS,    Pipe::kV,    Pipe::kM,   Pipe::kMte1,
                             Pipe::kMte2, Pipe::kMte3, Pipe::kAll, Pipe::kFix};
  return kPipes[pipe];
}

inline void Refuse(const char* what) { Issue(Halt{false, what}); }

}  // namespace tilecalc_kernel

namespace AscendC {

/// A short name for the headers' own use.
namespace tk = ::tilecalc_kernel;

}  // namespace AscendC

#endif
