#ifndef TILECALC_KERNEL_NUMBER_LIMITS_H_
#define TILECALC_KERNEL_NUMBER_LIMITS_H_

// The 950's `NumericLimits`. Each of its members gives a number, or fills a tensor with it.

#include "rearrangement.h"

#if __NPU_ARCH__ == 3510

/// A short float has the bits `of_half` or `of_bfloat`. Any other type has what the standard library says.
#define TILECALC_LIMIT(Name, standard, of_half, of_bfloat)                           \
  static constexpr T Name() {                                                        \
    if constexpr (std::is_class_v<T>) {                                              \
      return T::tilecalc_of_bits(std::is_same_v<T, half> ? (of_half) : (of_bfloat)); \
    } else {                                                                         \
      return std::numeric_limits<T>::standard();                                     \
    }                                                                                \
  }                                                                                  \
  static void Name(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, Name(), count); }

namespace AscendC {

template <class T>
struct NumericLimits {
  TILECALC_LIMIT(Max, max, 0x7BFF, 0x7F7F)
  TILECALC_LIMIT(Lowest, lowest, 0xFBFF, 0xFF7F)
  TILECALC_LIMIT(Min, min, 0x0400, 0x0080)
  TILECALC_LIMIT(DeNormMin, denorm_min, 1, 1)
  TILECALC_LIMIT(Infinity, infinity, 0x7C00, 0x7F80)
  TILECALC_LIMIT(QuietNaN, quiet_NaN, 0x7E00, 0x7FC0)
  TILECALC_LIMIT(SignalingNaN, signaling_NaN, 0x7D00, 0x7FA0)

  static constexpr T NegativeInfinity() { return -Infinity(); }
  static void NegativeInfinity(const LocalTensor<T>& dst, uint32_t count) { Duplicate(dst, NegativeInfinity(), count); }
};

}  // namespace AscendC

#endif
#endif
