#ifndef TILECALC_KERNEL_NUMBER_TYPES_H_
#define TILECALC_KERNEL_NUMBER_TYPES_H_

// The number types that only the 950 has.

#include "language.h"
#include "tilecalc/interface/operands.h"

namespace tilecalc_kernel {

inline uint8_t SmallFloatBits(tilecalc::sim::Type type, float value);
inline float SmallFloatValue(tilecalc::sim::Type type, uint8_t bits);

/// A float of 8 bits, or two of 4 bits of which the first stands for the number.
template <tilecalc::sim::Type kType>
class SmallFloat {
 public:
  SmallFloat() = default;

  template <class Number, std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>
  constexpr SmallFloat(Number value) : bits_(static_cast<float>(value) == 0 ? 0 : SmallFloatBits(kType, value)) {}

  operator float() const { return SmallFloatValue(kType, bits_); }

 private:
  uint8_t bits_;
};

using Hifloat8 = SmallFloat<tilecalc::sim::Type::kHifloat8>;
using Float8E4m3 = SmallFloat<tilecalc::sim::Type::kFloat8E4m3>;
using Float8E5m2 = SmallFloat<tilecalc::sim::Type::kFloat8E5m2>;
using Float8E8m0 = SmallFloat<tilecalc::sim::Type::kFloat8E8m0>;
using Float4E2m1 = SmallFloat<tilecalc::sim::Type::kFloat4E2m1>;
using Float4E1m2 = SmallFloat<tilecalc::sim::Type::kFloat4E1m2>;

/// Unlike `int4b_t`, this counts as one element of a tensor.
struct Int4Pair {
  uint8_t data;
};

template <class Part>
struct Complex {
  using EleType = Part;

  constexpr Complex() = default;
  constexpr Complex(Part real_part, Part imaginary_part) : real(real_part), imag(imaginary_part) {}

  template <class Number, std::enable_if_t<std::is_convertible_v<Number, float>, int> = 0>
  constexpr Complex(Number value) : real(static_cast<Part>(value)) {}

  constexpr bool operator==(const Complex& other) const { return real == other.real && imag == other.imag; }

  Part real = 0;
  Part imag = 0;
};

template <class T>
inline constexpr bool kIsComplex = std::is_same_v<T, Complex<half>> || std::is_same_v<T, Complex<float>>;

template <class T>
inline constexpr bool kIsHalfByte =
    std::is_same_v<T, int4b_t> || std::is_same_v<T, Float4E2m1> || std::is_same_v<T, Float4E1m2>;

}  // namespace tilecalc_kernel

#if __NPU_ARCH__ == 3510

using hifloat8_t = tilecalc_kernel::Hifloat8;
using fp8_e4m3fn_t = tilecalc_kernel::Float8E4m3;
using fp8_e5m2_t = tilecalc_kernel::Float8E5m2;
using fp8_e8m0_t = tilecalc_kernel::Float8E8m0;
using fp4x2_e2m1_t = tilecalc_kernel::Float4E2m1;
using fp4x2_e1m2_t = tilecalc_kernel::Float4E1m2;
using int4x2_t = tilecalc_kernel::Int4Pair;
using complex32 = tilecalc_kernel::Complex<half>;
using complex64 = tilecalc_kernel::Complex<float>;

// The compiler's own names.
using float8_e4m3_t = fp8_e4m3fn_t;
using float8_e5m2_t = fp8_e5m2_t;
using float8_e8m0_t = fp8_e8m0_t;
using float4_e2m1x2_t = fp4x2_e2m1_t;
using float4_e1m2x2_t = fp4x2_e1m2_t;

namespace AscendC {

using ::fp4x2_e1m2_t;
using ::fp4x2_e2m1_t;
using ::fp8_e4m3fn_t;
using ::fp8_e5m2_t;
using ::fp8_e8m0_t;
using tilecalc_kernel::Complex;

}  // namespace AscendC

#else

namespace AscendC {

/// Older chips have the name alone, so that shared templates may mention it.
using fp8_e8m0_t = uint8_t;

}  // namespace AscendC

#endif
#endif
