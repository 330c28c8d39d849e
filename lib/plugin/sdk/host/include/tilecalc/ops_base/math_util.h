#ifndef TILECALC_OPS_BASE_MATH_UTIL_H_
#define TILECALC_OPS_BASE_MATH_UTIL_H_

#include "tilecalc/core.h"

namespace Ops::Base {

/// Returns the true ceiling of the quotient without overflow, or `dividend` if the divisor is 0.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilDiv(T dividend, T divisor) {
  if (divisor == 0) return dividend;
  const bool rounds_up = dividend % divisor != 0 && (dividend > 0) == (divisor > 0);
  return static_cast<T>((dividend / divisor) + (rounds_up ? 1 : 0));
}

/// Rounds towards zero, despite its name. Returns `dividend` if the divisor is 0.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorDiv(T dividend, T divisor) {
  return divisor == 0 ? dividend : static_cast<T>(dividend / divisor);
}

/// Returns the largest `T` if the aligned value overflows.
template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> CeilAlign(T value, T unit) {
  T aligned = 0;
  return __builtin_mul_overflow(Base::CeilDiv(value, unit), unit, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <class T>
constexpr std::enable_if_t<std::is_integral_v<T>, T> FloorAlign(T value, T unit) {
  return static_cast<T>(Base::FloorDiv(value, unit) * unit);
}

/// As in CANN, an infinity equals any number of its sign.
template <class T>
bool IsFloatEqual(T left, T right) {
  if (std::isnan(left) || std::isnan(right)) return false;
  if (std::isinf(left) || std::isinf(right)) return std::signbit(left) == std::signbit(right);
  return std::fabs(left - right) <= std::numeric_limits<T>::epsilon();
}

/// Returns the largest power of two that does not exceed `value`, or 1 for 0.
constexpr uint64_t LastPow2(uint64_t value) { return uint64_t{1} << (63 - __builtin_clzll(value | 1)); }

}  // namespace Ops::Base

#endif
