#pragma once

#include "ops/conv2d/problem.h"

namespace tilecalc::conv2d {

/// Whether the case is one of the bfloat16 layers that CANN sends to its 3-D kernel by their shapes.
bool is_whitelisted(const Problem& problem);

}  // namespace tilecalc::conv2d
