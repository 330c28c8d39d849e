#pragma once

#include "lib/model/plan.h"

namespace tilecalc::power_op {

void kernel(Launch& launch, const Plan& plan);

}  // namespace tilecalc::power_op
