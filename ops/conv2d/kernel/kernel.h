#pragma once

#include "lib/model/plan.h"

namespace tilecalc::conv2d {

void kernel(Launch& launch, const Plan& plan);

}  // namespace tilecalc::conv2d
