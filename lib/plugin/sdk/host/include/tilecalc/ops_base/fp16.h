#ifndef TILECALC_OPS_BASE_FP16_H_
#define TILECALC_OPS_BASE_FP16_H_

#include "tilecalc/core.h"

namespace tilecalc_host {

uint16_t ToFloat16(double value);
float FromFloat16(uint16_t bits);

}  // namespace tilecalc_host

namespace Ops::Base {

/// Conversion to this type rounds to nearest even. Overflow, infinity and NaN give the largest value of their sign.
struct fp16_t {
  fp16_t() = default;
  constexpr fp16_t(uint16_t bits) : val(bits) {}

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  fp16_t(Number number) : val(tilecalc_host::ToFloat16(static_cast<double>(number))) {}

  float toFloat() const { return tilecalc_host::FromFloat16(val); }
  operator float() const { return toFloat(); }

  uint16_t val = 0;
};

}  // namespace Ops::Base

#endif
