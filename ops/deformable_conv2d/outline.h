#pragma once

#include "lib/model/outline.h"
#include "lib/model/plan.h"

namespace tilecalc::deformable_conv2d {

Outline outline(const Plan& plan);

}  // namespace tilecalc::deformable_conv2d
