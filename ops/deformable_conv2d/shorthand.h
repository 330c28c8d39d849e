#pragma once

#include "lib/model/case.h"

namespace tilecalc::deformable_conv2d {

/// Supplies `offset`, `kernel_size`, a unit stride and no padding, and spells out short lists. What is given stays.
void complete_shorthand(Case& request);

}  // namespace tilecalc::deformable_conv2d
