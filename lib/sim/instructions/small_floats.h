#pragma once

#include <cstdint>

#include "lib/sim/interface/operands.h"

// The floats of 8 and 4 bits, which only the 950 has. A float32 holds each of their values.
namespace tilecalc::sim {

constexpr bool is_small_float(Type type) { return Type::kHifloat8 <= type && type <= Type::kFloat4E1m2; }

float small_float_value(Type type, uint8_t bits);

/// A value beyond the type's range gives infinity, or NaN if it has only that. The floats of 4 bits have neither, so
/// they saturate and give 0 for NaN. `fp8_e8m0_t` keeps a float's exponent, whatever the rounding.
uint8_t small_float_bits(Type type, float value, Rounding rounding);

float highest_small_float(Type type);

}  // namespace tilecalc::sim
