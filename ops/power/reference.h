#pragma once

#include "lib/model/operator.h"
#include "ops/power/tiling.h"

namespace tilecalc::power_op {

/// Around zero; but where only a positive base has a real power, on the side that gives one.
ValueRange input_range(const Problem& problem);

Reference reference(const Attributes& attributes, const Tensor& x);

}  // namespace tilecalc::power_op
