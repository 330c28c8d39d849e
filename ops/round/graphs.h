#pragma once

#include "lib/tiling/strategy_table.h"
#include "ops/round/problem.h"

namespace tilecalc::round_op {

/// The type and `decimals` choose one of nine compute graphs, and the shared elementwise tiling does the rest.
extern const StrategyRow<Problem> kElementwise;

}  // namespace tilecalc::round_op
