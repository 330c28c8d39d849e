#ifndef TILECALC_KERNEL_FLOAT_BITS_H_
#define TILECALC_KERNEL_FLOAT_BITS_H_

// A float's bits, also in a constant expression. A kernel is not optimised, and these must not cost it a call.

#include <cstdint>

namespace tilecalc_kernel {

#if defined(__clang__) || __GNUC__ >= 11

[[gnu::always_inline]] constexpr uint32_t BitsOfFloat(float value) { return __builtin_bit_cast(uint32_t, value); }
[[gnu::always_inline]] constexpr float FloatOfBits(uint32_t bits) { return __builtin_bit_cast(float, bits); }

#else

// An older g++ cannot copy bytes while it compiles, so it computes them then. That loses the payload of a NaN.

[[gnu::always_inline]] constexpr uint32_t BitsOfFloat(float value) {
  if (!__builtin_is_constant_evaluated()) {
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return bits;
  }
  const uint32_t sign = __builtin_copysignf(1, value) < 0 ? 0x80000000U : 0;
  if (!__builtin_isfinite(value)) return sign | (__builtin_isnan(value) ? 0x7FC00000U : 0x7F800000U);
  const float magnitude = __builtin_fabsf(value);
  const int exponent = magnitude < 0x1p-126F ? -126 : __builtin_ilogbf(magnitude);
  // The significand's leading one adds 1 to the exponent field.
  return sign | (((exponent + 126U) << 23U) + static_cast<uint32_t>(__builtin_ldexpf(magnitude, 23 - exponent)));
}

[[gnu::always_inline]] constexpr float FloatOfBits(uint32_t bits) {
  if (!__builtin_is_constant_evaluated()) {
    float value = 0;
    __builtin_memcpy(&value, &bits, sizeof value);
    return value;
  }
  const int field = static_cast<int>((bits >> 23U) & 0xFFU);
  const uint32_t fraction = bits & 0x7FFFFFU;
  float magnitude = fraction != 0 ? __builtin_nanf("") : __builtin_inff();
  if (field == 0) magnitude = __builtin_ldexpf(fraction, -149);
  if (field > 0 && field < 0xFF) magnitude = __builtin_ldexpf(fraction | 0x800000U, field - 150);
  return bits >> 31U != 0 ? -magnitude : magnitude;
}

#endif

}  // namespace tilecalc_kernel

#endif
