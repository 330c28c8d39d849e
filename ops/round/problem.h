#pragma once

#include <cstdint>

#include "lib/base/message.h"
#include "lib/model/case.h"

namespace tilecalc::round_op {

struct Problem {
  Dtype dtype;
  int64_t elements;
  int64_t decimals;

  Message summary() const { return Message("one run of {} {} elements, to {} decimals", elements, dtype, decimals); }
};

inline Problem problem_of(const Case& request) {
  const TensorType x = request.input(0);
  return {.dtype = x.dtype, .elements = x.shape.elements(), .decimals = request.attribute<int64_t>(0)};
}

/// Exact up to 10^22, and beyond that near enough to round to the right float32.
constexpr double power_of_ten(int64_t exponent) {
  double power = 1;
  for (int64_t step = 0; step < exponent; ++step) power *= 10;
  return power;
}

}  // namespace tilecalc::round_op
