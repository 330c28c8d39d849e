#pragma once

#include "lib/model/case.h"

namespace tilecalc::batch_norm_grad {

/// Makes dy like x, or x like dy, and the other inputs float32 with a value for each channel. What is given stays.
void complete_shorthand(Case& request);

}  // namespace tilecalc::batch_norm_grad
