#ifndef TILECALC_OPS_BASE_BFLOAT16_H_
#define TILECALC_OPS_BASE_BFLOAT16_H_

#include "tilecalc/core.h"

namespace tilecalc_host {

uint16_t ToBfloat16(double value);
float FromBfloat16(uint16_t bits);

}  // namespace tilecalc_host

namespace Ops::Base {

/// Conversion to this type rounds to nearest even.
struct bfloat16 {
  bfloat16() = default;

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  bfloat16(Number number) : value(tilecalc_host::ToBfloat16(static_cast<double>(number))) {}

  operator float() const { return tilecalc_host::FromBfloat16(value); }

  uint16_t value = 0;
};

}  // namespace Ops::Base

#endif
