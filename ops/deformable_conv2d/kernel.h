#pragma once

#include "lib/model/plan.h"

namespace tilecalc::deformable_conv2d {

void kernel(Launch& launch, const Plan& plan);

}  // namespace tilecalc::deformable_conv2d
