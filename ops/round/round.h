#pragma once

#include "ops/built_in.h"
#include "ops/round/problem.h"

namespace tilecalc::round_op {

/// The tensor's blocks are dealt out evenly, and some cores take one more.
extern const StrategyRow<Problem> kBigSmallCore;

/// The type and `decimals` choose one of nine compute graphs, and the shared elementwise tiling does the rest.
extern const StrategyRow<Problem> kElementwise;

/// Values with a few digits to keep and some to round away, whose rounding does not overflow.
ValueRange input_range(const Problem& problem);

Reference reference(const Problem& problem, const Tensor& x);

}  // namespace tilecalc::round_op
