#pragma once

#include "ops/power/tiling.h"

// The pieces that `definition` puts together.
namespace tilecalc::power_op {

void kernel(Launch& launch, const Plan& plan);

/// Around zero; but where only a positive base has a real power, on the side that gives one.
ValueRange input_range(const Problem& problem);

Reference reference(const Attributes& attributes, const Tensor& x);

}  // namespace tilecalc::power_op
