#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <numeric>
#include <span>
#include <string_view>

#include "lib/model/dtype.h"
#include "lib/sim/core.h"
#include "lib/sim/instructions/small_floats.h"
#include "lib/sim/interface/vector.h"

// The engine computes floats as float32 and integers as int64, and rounds or wraps each result to its type.
namespace tilecalc::sim {

/// A set of types.
class Types {
 public:
  constexpr Types(std::initializer_list<Type> types) {
    for (const Type type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }

  constexpr bool has(Type type) const { return ((bits_ >> static_cast<unsigned>(type)) & 1U) != 0; }

  constexpr Types operator|(Types other) const {
    other.bits_ |= bits_;
    return other;
  }

 private:
  uint32_t bits_ = 0;
};

inline constexpr Types kFloats = {Type::kFloat16, Type::kFloat32};
inline constexpr Types kFloatsAndBfloat16 = kFloats | Types{Type::kBfloat16};
inline constexpr Types kSignedIntegers = {Type::kInt16, Type::kInt32};
inline constexpr Types kShortIntegers = {Type::kInt16, Type::kUint16};
inline constexpr Types kIntegers = kShortIntegers | Types{Type::kInt32, Type::kUint32};
inline constexpr Types kBytes = {Type::kInt8, Type::kUint8};
inline constexpr Types kWords = kFloatsAndBfloat16 | kIntegers;
inline constexpr Types kLongIntegers = {Type::kInt64, Type::kUint64};
inline constexpr Types kAllIntegers = kBytes | kIntegers | kLongIntegers;
inline constexpr Types kReals = kFloatsAndBfloat16 | kAllIntegers;
inline constexpr Types kComplexes = {Type::kComplex32, Type::kComplex64};
inline constexpr Types kMovable = kReals | kComplexes | Types{Type::kBool,       Type::kFloat64,    Type::kHifloat8,
                                                              Type::kFloat8E4m3, Type::kFloat8E5m2, Type::kFloat8E8m0};

/// Gives the name that a kernel uses, such as "half".
std::string_view to_text(Type type);

/// Stops with `unsupported_type` unless the set has the type.
void require_type(const Core& core, Type type, Types types);

inline void require_type(const Core& core, Type type, Types types, Types more_on_950) {
  require_type(core, type, core.is_950() ? types | more_on_950 : types);
}

/// The type must be `kBool`, or one before it.
constexpr Dtype dtype_of(Type type) {
  return static_cast<Dtype>(type);  // NOLINT(clang-analyzer-optin.core.EnumCastOutOfRange)
}

// `Type` repeats these, since the headers that a kernel sees cannot include `Dtype`'s.
static_assert(dtype_of(Type::kFloat32) == Dtype::kFloat32 && dtype_of(Type::kFloat16) == Dtype::kFloat16 &&
              dtype_of(Type::kBfloat16) == Dtype::kBfloat16 && dtype_of(Type::kFloat64) == Dtype::kFloat64);
static_assert(dtype_of(Type::kInt8) == Dtype::kInt8 && dtype_of(Type::kInt16) == Dtype::kInt16 &&
              dtype_of(Type::kInt32) == Dtype::kInt32 && dtype_of(Type::kInt64) == Dtype::kInt64);
static_assert(dtype_of(Type::kUint8) == Dtype::kUint8 && dtype_of(Type::kUint16) == Dtype::kUint16 &&
              dtype_of(Type::kUint32) == Dtype::kUint32 && dtype_of(Type::kUint64) == Dtype::kUint64);
static_assert(dtype_of(Type::kBool) == Dtype::kBool);

constexpr bool is_float(Type type) { return type <= Type::kBfloat16 || is_small_float(type); }

/// Gives the type of a complex number's parts, and any other type as it is.
constexpr Type part_of(Type type) {
  if (type == Type::kComplex32) return Type::kFloat16;
  return type == Type::kComplex64 ? Type::kFloat32 : type;
}

/// The bits of an element of a number type.
int64_t bits_of(Type type);

// `first` is the first element. A type of 4 bits has two in a byte, the first in the low half. A complex type has no
// such values: its parts do.
void widen(Type type, const std::byte* first, std::span<float> values);
void widen(Type type, const std::byte* first, std::span<int64_t> values);

/// A float goes to the nearest value, ties to even, or away from zero in `hifloat8_t`. In an integer type it saturates,
/// and NaN gives 0.
void narrow(std::span<const float> values, Type type, std::byte* first);
void narrow(std::span<const int64_t> values, Type type, std::byte* first);

// These two keep the bits, so that a uint64 has its order.
inline void widen(Type type, const std::byte* first, std::span<uint64_t> values) {
  widen(type, first, std::span(reinterpret_cast<int64_t*>(values.data()), values.size()));
}

inline void narrow(std::span<const uint64_t> values, Type type, std::byte* first) {
  narrow(std::span(reinterpret_cast<const int64_t*>(values.data()), values.size()), type, first);
}

/// Calls `function` with a zero of the type in which values of this one are compared.
template <class Function>
void with_value_type(Type type, Function function) {
  if (is_float(type)) return function(float{});
  type == Type::kUint64 ? function(uint64_t{}) : function(int64_t{});
}

/// Limits the values to the type's finite range. NaN becomes 0, unless it is kept.
void saturate(std::span<float> values, Type type, bool keeps_nan = false);
void saturate(std::span<int64_t> values, Type type);

/// Bits count from the lowest of the first byte.
inline bool bit_at(const std::byte* bits, int64_t position) {
  return std::to_integer<bool>((bits[position / 8] >> (position % 8)) & std::byte{1});
}

/// Copies `count` elements of `size` bytes. The steps are in bytes too.
void copy_strided(std::byte* target, int64_t target_step, const std::byte* source, int64_t source_step, int64_t size,
                  int64_t count);

/// Fills so many bytes with copies of an element of `size` bytes.
void repeat_element(const void* element, int64_t size, std::byte* first, int64_t bytes);

/// The least and the greatest value of an integer type, as far as int64 has them.
std::pair<int64_t, int64_t> limits_of(Type type);

/// Rounds to a whole number.
template <class Real>
Real rounded(Real value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kDown: return std::floor(value);
    case Rounding::kUp: return std::ceil(value);
    case Rounding::kNearestAway: return std::round(value);
    case Rounding::kToZero: return std::trunc(value);
    case Rounding::kOdd: {
      const Real down = std::floor(value);
      return down == value || std::fmod(down, Real{2}) != 0 ? down : down + 1;
    }
    default: return std::nearbyint(value);
  }
}

/// Gives the nearest value that float, half or bfloat16_t holds.
float in_type(Type type, float value);

/// Converts a whole number to an integer within the limits.
int64_t saturated(double value, std::pair<int64_t, int64_t> limits);

template <class Value>
Value value_at(Type type, const void* element) {
  Value value{};
  widen(type, static_cast<const std::byte*>(element), std::span(&value, 1));
  return value;
}

template <class Value = float>
Scalar scalar_of(std::type_identity_t<Value> value, Type type) {
  Scalar scalar;
  narrow(std::span<const Value>(&value, 1), type, reinterpret_cast<std::byte*>(&scalar.bytes));
  return scalar;
}

/// Folds two values. A maximum or a minimum passes NaN on.
template <class Value>
Value folded(Fold fold, Value left, Value right) {
  if (fold == Fold::kProduct) return left * right;
  if (fold != Fold::kMax && fold != Fold::kMin) return left + right;
  const bool keeps_left = fold == Fold::kMax ? left >= right : left <= right;
  return keeps_left || left != left ? left : right;  // NOLINT(misc-redundant-expression): it tests for NaN
}

/// Folds neighbours, and then the results, until one is left. Each step is rounded to the type. It spoils the values.
float fold_pairwise(Fold fold, std::span<float> values, Type type);

template <class Value>
Value sum_pairwise(std::span<Value> values, Type type) {
  if constexpr (std::is_floating_point_v<Value>) {
    return fold_pairwise(Fold::kSum, values, type);
  } else {
    return std::reduce(values.begin(), values.end());
  }
}

/// Returns true if `other` takes the place of an earlier maximum or minimum. The first NaN does so for good.
template <class Value>
bool is_more_extreme(Fold fold, Value other, Value earlier) {
  return (fold == Fold::kMax ? other > earlier : other < earlier) || (std::isnan(other) && !std::isnan(earlier));
}

template <class Value>
int64_t position_of_extreme(Fold fold, std::span<const Value> values) {
  int64_t best = 0;
  for (int64_t index = 1; index < std::ssize(values); ++index) {
    if (is_more_extreme(fold, values[index], values[best])) best = index;
  }
  return best;
}

template <class Value>
bool holds(Relation relation, Value left, Value right) {
  switch (relation) {
    case Relation::kLess: return left < right;
    case Relation::kGreater: return left > right;
    case Relation::kEqual: return left == right;
    case Relation::kLessOrEqual: return left <= right;
    case Relation::kGreaterOrEqual: return left >= right;
    default: return left != right;
  }
}

}  // namespace tilecalc::sim
