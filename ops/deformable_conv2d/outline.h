#pragma once

#include "lib/model/plan.h"
#include "lib/tiling/outline.h"

namespace tilecalc::deformable_conv2d {

Outline outline(const Plan& plan);

}  // namespace tilecalc::deformable_conv2d
