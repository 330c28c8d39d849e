#pragma once

#include "lib/model/operator.h"
#include "ops/round/problem.h"

namespace tilecalc::round_op {

/// Values with a few digits to keep and some to round away, whose rounding does not overflow.
ValueRange input_range(const Problem& problem);

Reference reference(const Problem& problem, const Tensor& x);

}  // namespace tilecalc::round_op
