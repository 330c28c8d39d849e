#pragma once

#include <cstdint>

#include "ops/elementwise/kernel.h"

// The arithmetic on one tile, which both strategies share.
namespace tilecalc::round_op {

elementwise::TileFunction round_to_nearest();

/// rint(x·scale) / scale
elementwise::TileFunction round_scaled_up(float scale);

/// rint(x / scale)·scale
elementwise::TileFunction round_scaled_down(float scale);

elementwise::TileFunction copy_integers();

struct IntegerRounding {
  int32_t unit;
  int32_t largest = INT32_MAX;  // magnitude that is rounded; the default leaves out only -2^31
  int32_t beyond = INT32_MIN;   // what the other values become
};

/// The nearest multiple of the unit, a tie going to the even quotient.
elementwise::TileFunction round_integers(IntegerRounding rounding);

}  // namespace tilecalc::round_op
